//go:build linux

package main

import (
	"errors"
	"fmt"
	"strconv"
)

// A measurement is what some work cost.
type measurement struct {
	work string
	result
}

// show prints a measurement, and returns it.
func show(work string, r result) measurement {
	fmt.Printf("%-64s %7.3f s  %7.3f CPU s  %4.0f MB\n", work, r.Wall, r.CPU, r.MB)
	return measurement{work, r}
}

// A goal is a figure of a measurement, beside what it should be.
type goal struct {
	of             measurement
	unit           string
	figure, target float64
	met            bool
}

func (b *bench) atLeast(of measurement, unit string, figure, target float64) {
	b.goals = append(b.goals, goal{of, unit, figure, target, figure >= target})
}

func (b *bench) atMost(of measurement, unit string, figure, target float64) {
	b.goals = append(b.goals, goal{of, unit, figure, target, figure <= target})
}

// report prints the goals as the table of docs/performance.md, with missed figures in bold.
func (b *bench) report() (err error) {
	if len(b.goals) > 0 {
		fmt.Print("\n| Work | Time and memory | Figure | Goal |\n|---|---|---|---|\n")
	}
	for i, g := range b.goals {
		figure := strconv.FormatFloat(g.figure, 'g', 2, 64)
		if g.figure >= 10 {
			figure = fmt.Sprintf("%.0f", g.figure)
		} else if g.figure >= 1 {
			figure = fmt.Sprintf("%.2f", g.figure)
		}
		if !g.met {
			figure, err = "**"+figure+"**", errors.New("a figure missed its goal")
		}
		work, cost := g.of.work, g.of.String()
		if i > 0 && b.goals[i-1].of == g.of {
			work, cost = "", ""
		}
		fmt.Printf("| %s | %s | %s %s | %g |\n", work, cost, figure, g.unit, g.target)
	}
	return err
}
