// Simulate lives through the years of many blogs, and counts the posts that Vesper gets wrong.
// docs/faults.md describes the method, under "The lives of blogs".
//
//	go run ./internal/test/lives/simulate -vesper BINARY [-posts N] [-seed N] [-real DIR] [-blog N,N]
//
// It prints each miss and then the counts, and exits with 1 if there is any miss but a rare double.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/internal/test/lives"
)

func main() {
	var o lives.Options
	flag.StringVar(&o.Vesper, "vesper", "vesper", "the `binary` to judge")
	flag.Uint64Var(&o.Seed, "seed", 1, "the seed")
	flag.IntVar(&o.Posts, "posts", 10000, "how many posts the runs should see")
	flag.IntVar(&o.Years, "years", 6, "how long the invented blogs live; at least 2")
	flag.StringVar(&o.Real, "real", "", "take the posts from `DIR`/BLOG/*.md")
	flag.StringVar(&o.Dir, "keep", "", "leave the planets in the new folder `DIR`")
	flag.Func("blog", "run only the blogs with these `numbers`, separated by commas", func(list string) error {
		for field := range strings.SplitSeq(list, ",") {
			n, err := strconv.Atoi(field)
			if err != nil {
				return err
			}
			o.Only = append(o.Only, n)
		}
		return nil
	})
	flag.Parse()
	if flag.NArg() > 0 || o.Years < 2 {
		flag.Usage()
		os.Exit(2)
	}
	report, err := simulate(o)
	if err != nil {
		fmt.Fprintln(os.Stderr, "simulate:", err)
		os.Exit(2)
	}
	for _, miss := range report.Misses {
		fmt.Println(miss.Text)
	}
	fmt.Println(report)
	if !report.Passes() {
		os.Exit(1)
	}
}

func simulate(o lives.Options) (*lives.Report, error) {
	var err error
	if o.Vesper, err = exec.LookPath(o.Vesper); err != nil {
		return nil, err
	}
	if o.Vesper, err = filepath.Abs(o.Vesper); err != nil {
		return nil, err
	}
	if o.Dir != "" {
		err = os.Mkdir(o.Dir, 0o777)
	} else if o.Dir, err = os.MkdirTemp("", "lives"); err == nil {
		defer os.RemoveAll(o.Dir)
	}
	if err != nil {
		return nil, err
	}
	return lives.Run(o)
}
