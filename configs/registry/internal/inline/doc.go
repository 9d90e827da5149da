// Package inline parses HCL that is written inside a YAML scalar. The trees it
// returns have ranges in the YAML file, and expressions in place of the holes.
package inline
