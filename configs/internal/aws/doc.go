// Package aws is all that the registry knows of one cloud: the two environment
// variables that say where on AWS an app is deployed.
package aws
