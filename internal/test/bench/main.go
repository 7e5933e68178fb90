//go:build linux

// Bench times the vesper command from fetch to finished site, beside sfeed, on a seeded
// blogosphere that it serves on 100 loopback addresses. docs/performance.md has the results.
//
//	go run ./internal/test/bench [-runs N] [-keep DIR] [SCENARIO...]
//
// It prints each measurement as it is made, and then the table of goals. It exits with 1 if a figure misses its goal.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var scenarios = []struct {
	name    string
	run     func(*bench) error
	onlyAsk bool // too slow to run unasked
}{
	{"first", firstRun, false},
	{"latency", latency, false},
	{"history", longHistory, false},
	{"feeds", manyFeeds, false},
	{"calendars", calendars, false},
	{"registry", registry, false},
	{"waits", waits, true},
	{"search", searchReal, true},
	{"search-large", searchLarge, true},
	{"huge", huge, true},
}

// A bench is what the scenarios share.
type bench struct {
	dir    string
	vesper string // the program
	runs   int
	web    *web
	goals  []goal
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == measureArg {
		measureMain(os.Args[2:])
		return
	}
	runs := flag.Int("runs", 5, "how many runs each median is taken from; short runs are made three times as often")
	keep := flag.String("keep", "", "work in this new `folder`, and leave it")
	binary := flag.String("vesper", "", "time this `program` instead of building one")
	flag.Parse()
	if err := run(&bench{dir: *keep, vesper: *binary, runs: *runs}, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(b *bench, names []string) (err error) {
	if b.dir == "" {
		if b.dir, err = os.MkdirTemp("", "vesper-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(b.dir)
	} else if err := os.Mkdir(b.dir, 0o777); err != nil {
		return err
	}
	if b.vesper == "" {
		if b.vesper, err = b.compile(); err != nil {
			return err
		}
	}
	if b.web, err = newWeb(); err != nil {
		return err
	}
	defer b.web.close()

	var known []string
	for _, s := range scenarios {
		known = append(known, s.name)
	}
	if slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(known, name) }) {
		return fmt.Errorf("the scenarios are %s", strings.Join(known, ", "))
	}
	for _, s := range scenarios {
		if slices.Contains(names, s.name) || len(names) == 0 && !s.onlyAsk {
			b.web.clear()
			if failure := s.run(b); failure != nil { // the others' figures are still of use
				err = errors.Join(err, fmt.Errorf("%s: %w", s.name, failure))
			}
		}
	}
	return errors.Join(err, b.report())
}

// compile builds Vesper as a release is built.
func (b *bench) compile() (program string, err error) {
	program = filepath.Join(b.dir, "vesper")
	build := exec.Command("go", "build", "-o", program, "github.com/vesper-planet/vesper/cmd/vesper")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return program, build.Run()
}

// shortRuns is how often a run of a fraction of a second is made.
func (b *bench) shortRuns() int { return 3 * b.runs }
