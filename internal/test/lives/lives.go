// Package lives judges how Vesper tells posts apart, by living through the years of many blogs.
//
// [Run] writes each blog's life in advance from a seed, serves it month by month on loopback, and runs
// a vesper binary once for each month. It knows which entries are one post, so it can count the
// mistakes. It shares no code with what it judges: it reads only the entry files, `status --json`
// and the pages of a theme of its own. Each post carries its true name as a category.
package lives

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"
)

// Options say what to simulate. The same options give the same lives, whatever the binary does.
type Options struct {
	Vesper string // the binary's absolute path
	Dir    string // an empty folder for the planets
	Seed   uint64
	Posts  int    // blogs, or planets of all the real blogs, are added until the runs can see this many posts
	Years  int    // of invented blogs; real ones last as long as they did
	Real   string // if set, a folder that has a folder of Markdown posts for each blog
	Only   []int  // if set, the numbers of the only blogs to run
}

// postsPerPlanet balances the cost of starting runs against that of building a large site.
const postsPerPlanet = 10000

// Run simulates planets, one after another, until they have enough posts.
func Run(o Options) (*Report, error) {
	years := calendar{start: time.Date(2005, 1, 1, 6, 0, 0, 0, time.UTC), months: 12 * o.Years}
	var archives []archive
	if o.Real != "" {
		var err error
		if archives, years, err = readArchives(o.Real); err != nil {
			return nil, err
		}
	}
	report := new(Report)
	for posts, number, n := 0, 0, 0; posts < o.Posts; n++ {
		shared := dice{rand.New(rand.NewPCG(o.Seed, ^uint64(n)))}
		p := &planet{vesper: o.Vesper, dir: filepath.Join(o.Dir, fmt.Sprint("planet", n)), calendar: years, dice: shared, report: report}
		articles := inventArticles(shared, years)
		// A planet has each real blog once, since a second copy would be a duplicate.
		for i, first := 0, posts; i < len(archives) || archives == nil && posts < min(o.Posts, first+postsPerPlanet); i++ {
			number++
			d := dice{rand.New(rand.NewPCG(o.Seed, uint64(number)))}
			var b *blog
			if archives == nil {
				b = live(number, inventArchive(d, years, articles), years, d)
			} else {
				b = live(number, archives[i], years, d)
			}
			posts += b.seen
			if o.Only == nil || slices.Contains(o.Only, number) {
				p.members = append(p.members, &member{blog: b, claims: map[*post]*claim{}})
				report.Blogs++
				report.Posts += b.seen
			}
		}
		if len(p.members) == 0 {
			continue
		}
		if err := p.live(); err != nil {
			return nil, fmt.Errorf("%s: %w", p.dir, err)
		}
	}
	return report, nil
}

// A calendar has one run at the start of each month.
type calendar struct {
	start  time.Time
	months int
}

func (c calendar) run(month int) time.Time { return c.start.AddDate(0, month, 0) }

type dice struct{ *rand.Rand }

func (d dice) chance(p float64) bool { return d.Float64() < p }

// between includes both ends.
func (d dice) between(low, high int) int { return low + d.IntN(high-low+1) }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }
