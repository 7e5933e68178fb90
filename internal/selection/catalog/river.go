package catalog

import (
	"iter"
	"math/bits"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

// River yields the posts of the river, newest first: all but new sources' backlog, and those
// past a source's ItemsPerFeed.
func (c *Catalog) River() iter.Seq[*Item] {
	return func(yield func(*Item) bool) {
		shown := map[*Source]int{}
		for _, it := range c.Posts {
			if it.Marks.Has(atomstore.Backlog) {
				continue
			}
			if limit := it.Source.ItemsPerFeed; limit > 0 {
				if shown[it.Source]++; shown[it.Source] > limit {
					continue
				}
			}
			if !yield(it) {
				return
			}
		}
	}
}

// Pages cuts the start of the river into at most count pages, and reports whether it goes on.
// A page holds at most items posts, from the days before its newest; zero is no limit.
// There is always a first page.
func (c *Catalog) Pages(count, items, days int) (pages [][]*Item, more bool) {
	var page []*Item
	var oldest time.Time
	for it := range c.River() {
		if len(page) > 0 && (len(page) == items || days > 0 && it.Place().Before(oldest)) {
			if pages, page = append(pages, page), nil; len(pages) == count {
				return pages, true
			}
		}
		if len(page) == 0 {
			oldest = it.Place().Truncate(time.Second).AddDate(0, 0, -days)
		}
		page = append(page, it)
	}
	return append(pages, page), false
}

// Ranked returns the posts that have the given ranks, newest first.
func (c *Catalog) Ranked(ranks []int32) []*Item {
	marked := make([]uint64, len(c.Posts)/64+1) // a bit for each post is quicker than a sort
	for _, rank := range ranks {
		marked[rank/64] |= 1 << (rank % 64)
	}
	items := make([]*Item, 0, len(ranks))
	for i, word := range marked {
		for ; word != 0; word &= word - 1 {
			items = append(items, c.Posts[i*64+bits.TrailingZeros64(word)])
		}
	}
	return items
}

// merge returns the items of all sources, newest first. Of those with the same place, the earlier source's comes first.
func merge(sources []*Source) []*Item {
	// Numbers are sorted, not pointers: following and moving those costs more than all the rest.
	type keyed struct {
		order        int64
		source, item int32
	}
	total := 0
	for _, s := range sources {
		total += len(s.Items)
	}
	from, to, ends := make([]keyed, 0, total), make([]keyed, total), []int(nil)
	for n, s := range sources {
		for i := range s.Items {
			from = append(from, keyed{s.Items[i].Order(), int32(n), int32(i)})
		}
		ends = append(ends, len(from))
	}
	for ; len(ends) > 1; from, to = to, from {
		start, merged := 0, ends[:0]
		for i := 0; i < len(ends); i += 2 {
			middle, end := ends[i], ends[min(i+1, len(ends)-1)]
			a, b, k := start, middle, start
			for ; a < middle && b < end; k++ {
				second := 0 // arithmetic, since the processor could not guess a branch
				if from[a].order < from[b].order {
					second = 1
				}
				to[k] = from[a+(b-a)*second]
				a, b = a+1-second, b+second
			}
			k += copy(to[k:], from[a:middle])
			copy(to[k:], from[b:end])
			start, merged = end, append(merged, end)
		}
		ends = merged
	}
	items := make([]*Item, total)
	for i := range items {
		items[i] = &sources[from[i].source].Items[from[i].item]
	}
	return items
}
