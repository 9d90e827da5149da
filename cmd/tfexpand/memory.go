package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// By default Go collects whenever the heap doubles. That is too often for a
// short run, and too seldom for a batch that holds thousands of apps' plans. So
// the heap may grow by headroom, or by leastGrowth if that is more.
const (
	headroom = 48 << 20
	// These are percentages. Go's first collection comes at mostGrowth of 4 MiB.
	leastGrowth = 75
	mostGrowth  = 800
)

// paceCollector sets the next collection's threshold, now and after each collection.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	growth := 100 * headroom / max(live[0].Value.Uint64(), 1)
	debug.SetGCPercent(int(min(max(growth, leastGrowth), mostGrowth)))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}
