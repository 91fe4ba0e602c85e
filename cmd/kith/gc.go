package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// collectForBatch suits the garbage collector to a run that holds all its data:
// a small heap grows freely, and a large one by half between collections.
// Streaming runs keep the default, under which they stay small.
func collectForBatch() {
	if os.Getenv("GOGC") == "" {
		pace(struct{}{})
	}
}

// pace sets the growth that the next cycle waits for, and runs again after it.
func pace(struct{}) {
	const (
		headroom    = 64 << 20
		leastGrowth = 50
		mostGrowth  = 300 // this runs late on busy cores, when the last percentage has been applied to a larger heap
	)
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*headroom/max(live[0].Value.Uint64(), 1), leastGrowth), mostGrowth)))
	runtime.AddCleanup(new(*int), pace, struct{}{})
}
