// Package lazy puts off work until it is needed. Compiling all of Vesper's regular expressions
// would take a tenth of a run that finds nothing new, and that uses next to none of them.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles an expression the first time, and panics if it cannot.
func Regexp(expr string) func() *regexp.Regexp {
	compile := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
	declared = append(declared, compile)
	return compile
}

var declared []func() *regexp.Regexp

// CompileAll is for a test, which then finds a bad expression wherever it is.
func CompileAll() (count int) {
	for _, compile := range declared {
		compile()
	}
	return len(declared)
}
