package planet

import (
	"errors"
	"os"

	"github.com/vesper-planet/vesper/atomstore"
)

// InScratch calls f with a planet that has p's config, and an empty store that is thrown away.
func (p *Planet) InScratch(f func(*Planet, *atomstore.Writer) error) error {
	dir, err := os.MkdirTemp("", "vesper-try-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	scratch := &Planet{Config: p.Config, Options: p.Options, Spider: p.Spider, filters: p.filters, warnings: p.warnings}
	if scratch.Store, err = atomstore.Open(dir); err != nil {
		return err
	}
	w, err := scratch.Store.Lock()
	if err != nil {
		return err
	}
	return errors.Join(f(scratch, w), w.Close())
}
