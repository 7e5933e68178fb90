package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// archive returns the times of posts, newest first. Some are equal, and the last have none.
func archive(count int) []int64 {
	r, times, at := rand.New(rand.NewPCG(1, 1)), make([]int64, count), int64(1_750_000_000)
	for i := range times[:count-count/50] {
		at -= r.Int64N(4) * r.Int64N(2000)
		times[i] = at
	}
	return times
}

// segmentsOf returns the sizes of the segments, by a digest of all that their files depend on.
func segmentsOf(t *testing.T, times []int64) map[digest.Sum]int {
	sizes, names, next := map[digest.Sum]int{}, map[string]bool{}, 0
	for _, l := range Cut(len(times), func(i int) int64 { return times[i] }) {
		sum := digest.Sum(l.Shards).Text(l.Name)
		for _, p := range l.Packs {
			if p.From != next || names[p.Name] {
				t.Fatalf("the pack %+v overlaps another, leaves a gap or has its name", p)
			}
			for _, at := range times[p.From:p.To] {
				sum = sum.Add(uint64(at))
			}
			sum, next, names[p.Name] = sum.Text(p.Name).Add(uint64(p.Files)), p.To, true
		}
		sizes[sum] = l.Len()
	}
	if next != len(times) {
		t.Fatalf("the packs end at %d of %d", next, len(times))
	}
	return sizes
}

func reindexed(before, after map[digest.Sum]int) (posts int) {
	for sum, size := range after {
		if before[sum] == 0 {
			posts += size
		}
	}
	return posts
}

func TestAChangeCostsLittleInAnyArchive(t *testing.T) {
	for _, count := range []int{2000, 50_000} {
		times, costs := archive(count), []int(nil)
		const fresh = 60
		last := segmentsOf(t, times[fresh:])
		for from := fresh - 1; from >= 0; from-- {
			next := segmentsOf(t, times[from:])
			costs, last = append(costs, reindexed(last, next)), next
		}
		if slices.Sort(costs); costs[fresh/2] > minSegment || costs[fresh-1] > 2*maxSegment {
			t.Errorf("among %d posts, a new one has so many read again: %v", count, costs)
		}
		if cost := reindexed(last, segmentsOf(t, slices.Delete(times, count/2, count/2+1))); cost == 0 || cost > maxSegment {
			t.Errorf("hiding one of %d posts has %d read again", count, cost)
		}
	}
}

type madeUp int

func (n madeUp) Len() int { return int(n) }

func (madeUp) Document(i int) *Document {
	return &Document{Text: catalog.Text{Title: fmt.Sprint("Post ", i), Body: strings.Repeat(fmt.Sprintf("word%d and more ", i%7), 20*i)}}
}

// A server renders files in any order, and a build that has lost one renders just that.
func TestFilesAreTheSameInAnyOrder(t *testing.T) {
	documents := madeUp(100)
	layout := Layout{Span{"0", 0, 100}, 5, []Pack{{Span{"1", 0, 40}, 9}, {Span{"0", 40, 100}, 70}}}
	files, want := slices.Collect(NewSegment(layout, documents, new(Work)).Files), map[string]string{}
	for _, f := range files {
		data, err := f.Render()
		if want[f.Name] = string(data); err != nil {
			t.Fatal(err)
		}
	}
	files = slices.Collect(NewSegment(layout, documents, new(Work)).Files)
	t.Run("shuffled", func(t *testing.T) {
		for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(2 * len(files)) {
			f := files[i/2]
			t.Run(f.Name, func(t *testing.T) {
				t.Parallel()
				if data, err := f.Render(); err != nil || string(data) != want[f.Name] {
					t.Errorf("it differs (%v)", err)
				}
			})
		}
	})
}
