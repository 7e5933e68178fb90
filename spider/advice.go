package spider

import (
	"errors"

	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/entry/filter"
)

// keepsNothing returns a problem if the categories option leaves nothing of a source. People take
// that option for add_categories. Stored says whether the source has entries in the store.
func keepsNothing(filters []Filter, b *batch.Batch, stored bool) []error {
	if b.Partial {
		return nil
	}
	var addition filter.Addition
	for _, f := range filters {
		switch f := f.(type) {
		case filter.Addition:
			addition = f
		case *filter.Rule:
			if advice := f.Advice(b.Entries, addition, stored); advice != "" {
				return []error{errors.New(advice)}
			}
		}
	}
	return nil
}
