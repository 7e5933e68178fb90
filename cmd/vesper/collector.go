package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// firstCollection is more memory than a routine run of a small planet needs in all.
	firstCollection = 68 << 20
	headroom        = 20 << 20
)

// tuneCollector puts off the first collection, and then has the heap grow by half of itself plus
// some headroom between two. Go's default is to double it, which costs a small planet many
// collections, and a large one much memory.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(-1)
		debug.SetMemoryLimit(firstCollection)
		retuneAfterCollection()
	}
}

func retuneAfterCollection() {
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(50 + int(100*headroom/max(live[0].Value.Uint64(), headroom/4)))
		debug.SetMemoryLimit(math.MaxInt64)
		retuneAfterCollection()
	}, struct{}{})
}
