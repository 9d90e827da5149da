// Package platform holds the registry and modules that are used when no others
// are given: a container service on AWS ECS Fargate. They are ordinary data,
// which a team can copy out and change.
package platform
