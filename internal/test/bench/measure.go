//go:build linux

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A result is the cost of one command with its children.
type result struct {
	Wall, CPU float64 // seconds
	MB        float64 // peak resident memory
	Output    output
}

// An output counts what a command prints, and keeps its start.
type output struct {
	Start        string
	Bytes, Lines int
}

func (o *output) Write(b []byte) (int, error) {
	o.Start += string(b[:min(len(b), 4096-len(o.Start))])
	o.Bytes, o.Lines = o.Bytes+len(b), o.Lines+bytes.Count(b, []byte("\n"))
	return len(b), nil
}

func (r result) String() string {
	text := fmt.Sprintf("%.2f s", r.Wall)
	if r.Wall < 1 {
		text = fmt.Sprintf("%.0f ms", r.Wall*1000)
	}
	if r.MB > 0 {
		text += fmt.Sprintf(", %.0f MB", r.MB)
	}
	return text
}

// measureArg makes this program measure a command. A child inherits its parent's peak memory,
// so the process that holds the blogosphere cannot be the one that starts it.
const measureArg = "-measure"

func measureMain(args []string) {
	cmd := exec.Command(args[0], args[1:]...)
	var out output
	cmd.Stdout, cmd.Stderr = &out, &out
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	if err == nil {
		state := cmd.ProcessState
		peak := state.SysUsage().(*syscall.Rusage).Maxrss
		err = json.NewEncoder(os.Stdout).Encode(result{wall.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), float64(peak) * 1024 / 1e6, out})
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, out.Start, err)
		os.Exit(1)
	}
}

func measure(dir string, args ...string) (r result, err error) {
	self, err := os.Executable()
	if err != nil {
		return r, err
	}
	syscall.Sync() // neither program should wait for what the other left unwritten
	cmd := exec.Command(self, append([]string{measureArg}, args...)...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return r, fmt.Errorf("%s: %w", strings.Join(args, " "), err)
	}
	return r, json.Unmarshal(out, &r)
}

// median returns the median times, the highest peak, and one of the outputs.
func median(results []result) result {
	middle := func(value func(result) float64) float64 {
		slices.SortFunc(results, func(a, b result) int { return cmp.Compare(value(a), value(b)) })
		return value(results[len(results)/2])
	}
	return result{
		Wall: middle(func(r result) float64 { return r.Wall }),
		CPU:  middle(func(r result) float64 { return r.CPU }),
		MB:   slices.MaxFunc(results, func(a, b result) int { return cmp.Compare(a.MB, b.MB) }).MB,

		Output: results[0].Output,
	}
}

// repeat returns the median of several runs.
func repeat(runs int, run func(i int) (result, error)) (result, error) {
	results := make([]result, runs)
	for i := range results {
		var err error
		if results[i], err = run(i); err != nil {
			return result{}, err
		}
	}
	return median(results), nil
}
