package agenda

import (
	"slices"

	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// Within returns the merged occurrences of which a part of the planet has a copy. They have the
// words and credits of those copies, but their time, place and identity are as in the whole, so
// that no part shows an event as live that another source has moved or called off.
func Within(merged []*Occurrence, has func(*catalog.Item) bool) []*Occurrence {
	var part []*Occurrence
	for _, whole := range merged {
		copies := slices.DeleteFunc(whole.Listings(), func(o *Occurrence) bool { return !has(o.Item) })
		switch {
		case len(copies) > len(whole.Copies):
			part = append(part, whole)
		case len(copies) > 0:
			o, own := *whole, copies[0]
			o.elder, o.Copies = whole.first(), copies[1:]
			o.Item, o.Entry, o.Name, o.Title = own.Item, own.Entry, own.Name, own.Title
			if own.Content.HTML != "" {
				o.Content = own.Content
			}
			part = append(part, &o)
		}
	}
	return part
}

// Listings returns the occurrence and then its copies.
func (o *Occurrence) Listings() []*Occurrence { return append([]*Occurrence{o}, o.Copies...) }
