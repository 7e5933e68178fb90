package catalog

import (
	"slices"

	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// loadCopies reads which pictures spider has copied. Without that record, which spider reports
// if it is damaged, pictures keep their addresses.
func (c *Catalog) loadCopies() error {
	if !slices.ContainsFunc(c.Sources, func(s *Source) bool { return s.CopyImages }) {
		return nil
	}
	record, err := copies.Read(c.store)
	for _, s := range c.Sources {
		if s.CopyImages {
			s.copies = record.Posts[s.Key]
		}
	}
	return state.Tolerate(err)
}

// Copies returns those of an item's pictures that have been copied.
func (it *Item) Copies() []copies.Picture { return it.Source.copies[it.Key].Copied() }

// ReadCopy returns the bytes of a copied picture.
func (c *Catalog) ReadCopy(file string) ([]byte, error) { return copies.Open(c.store, file) }
