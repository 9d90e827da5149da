// Command tfexpand expands an app.yaml, through a registry of Terraform
// modules, into plain Terraform files.
//
// This package has the flags and the exit codes, with a file for each command.
// The work is done by package engine, and shown by package view.
package main
