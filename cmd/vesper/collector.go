package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// firstCollection is more memory than a run that finds nothing new needs in all.
	firstCollection = 64 << 20
	headroom        = 14 << 20
	// smallHeap may always be filled. It keeps a planet of 500 feeds within 100 MB.
	smallHeap = 48 << 20
)

// tuneCollector puts off the first collection, and then has the heap grow by a fifth of itself plus
// some headroom between two, or to smallHeap. Go's default is to double it, which costs a small
// planet many collections, and a large one much memory. An untouched ballast would be simpler, but
// Go clears it now and then, and so makes it real memory.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(-1)
		debug.SetMemoryLimit(firstCollection)
		retuneAfterCollection()
	}
}

func retuneAfterCollection() {
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		live := max(metric("/gc/heap/live"), headroom/4)
		growth := max(live/5+headroom, smallHeap-live)
		debug.SetGCPercent(int(100 * growth / live))
		// This runs late at times, and a small heap's percentage is too much for one that has grown.
		// The limit holds meanwhile. It counts stacks and the like too, so it leaves room for those.
		beside := metric("/memory/classes/total") - metric("/memory/classes/heap/released") -
			metric("/memory/classes/heap/free") - metric("/memory/classes/heap/objects")
		debug.SetMemoryLimit(max(firstCollection, live+growth+beside+headroom/2))
		retuneAfterCollection()
	}, struct{}{})
}

func metric(name string) int64 {
	sample := []metrics.Sample{{Name: name + ":bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
