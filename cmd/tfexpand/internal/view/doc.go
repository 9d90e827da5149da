// Package view shows the engine's results as text, JSON and Markdown.
//
// Most of what it shows was typed by someone else, so all text passes through
// a Stream, which keeps it from driving a terminal or a CI runner.
package view
