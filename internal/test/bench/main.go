//go:build linux

// Bench times the vesper command from fetch to finished site, beside sfeed and the floor, on a seeded
// blogosphere that it serves on 100 loopback addresses. docs/performance.md has the results.
//
//	go run ./internal/test/bench [-runs N] [-keep DIR] [SCENARIO...]
//
// It exits with 1 if a figure misses its goal.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

var scenarios = []struct {
	name    string
	run     func(*bench) error
	onlyAsk bool // too slow to run unasked
}{
	{"first", firstRun, false},
	{"routine", routine, false},
	{"history", longHistory, false},
	{"feeds", manyFeeds, false},
	{"latency", latency, false},
	{"calendars", calendars, false},
	{"registry", registry, false},
	{"huge", huge, true},
}

// A bench is what the scenarios share.
type bench struct {
	dir           string
	vesper, floor string // the programs
	runs          int
	web           *web
	missed        bool
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == measureArg {
		measureMain(os.Args[2:])
		return
	}
	runs := flag.Int("runs", 5, "how many runs each median is taken from; short runs are made five times as often")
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
		if b.vesper, err = b.compile("cmd/vesper"); err != nil {
			return err
		}
	}
	if b.floor, err = b.compile("internal/test/bench/floor"); err != nil {
		return err
	}
	if b.web, err = newWeb(); err != nil {
		return err
	}
	defer b.web.close()

	ran := 0
	for _, s := range scenarios {
		if slices.Contains(names, s.name) || len(names) == 0 && !s.onlyAsk {
			b.web.clear()
			if err := s.run(b); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
			ran++
		}
	}
	switch {
	case ran < len(names):
		return errors.New("the scenarios are first, routine, history, feeds, latency, calendars, registry and huge")
	case b.missed:
		return errors.New("a figure missed its goal")
	}
	return nil
}

// compile builds one of the project's programs, as a release is built.
func (b *bench) compile(folder string) (program string, err error) {
	program = filepath.Join(b.dir, filepath.Base(folder))
	build := exec.Command("go", "build", "-o", program, "github.com/vesper-planet/vesper/"+folder)
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return program, build.Run()
}

// shortRuns is how often a run of a fraction of a second is made.
func (b *bench) shortRuns() int { return 5 * b.runs }

// show prints a measurement.
func show(work string, r result) {
	fmt.Printf("%-52s %7.3f s  %7.3f CPU s  %4.0f MB\n", work, r.Wall, r.CPU, r.MB)
}

// atLeast and atMost print a figure beside its goal.
func (b *bench) atLeast(what string, figure, goal float64) {
	b.judge(what, figure, "at least", goal, figure >= goal)
}

func (b *bench) atMost(what string, figure, goal float64) {
	b.judge(what, figure, "at most", goal, figure <= goal)
}

func (b *bench) judge(what string, figure float64, bound string, goal float64, met bool) {
	verdict := "met"
	if !met {
		verdict, b.missed = "MISSED", true
	}
	fmt.Printf("    %-48s %7.2f    (%s %g: %s)\n", what, figure, bound, goal, verdict)
}
