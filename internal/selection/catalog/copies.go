package catalog

import "github.com/vesper-planet/vesper/internal/store/copies"

// FindCopies returns the way to the pictures that spider has copied.
func (c *Catalog) FindCopies() (*copies.Finder, error) { return copies.NewFinder(c.store) }

// ReadCopy returns the bytes of a copied picture.
func (c *Catalog) ReadCopy(file string) ([]byte, error) { return copies.Open(c.store, file) }
