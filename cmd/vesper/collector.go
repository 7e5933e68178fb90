package main

import (
	"os"
	"runtime/debug"
)

// ballast counts as heap in use, but is never touched, and so takes no memory.
var ballast []byte

// tuneCollector has the heap grow by a fifth of itself plus 20 MB between two collections. Go's
// default is to double it, which costs a small planet many collections, and a large one much memory.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(20)
		ballast = make([]byte, 100<<20)
	}
}
