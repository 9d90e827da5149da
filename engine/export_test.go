package engine

import "testing"

// HoldNothingInMemory has every run of a test keep its files as one over thousands of apps does.
func HoldNothingInMemory(t *testing.T) {
	t.Helper()
	before := heldInMemory
	t.Cleanup(func() { heldInMemory = before })
	heldInMemory = 0
}
