package splice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/selection/edition"
)

func checkEditions(editions []Edition) error {
	for i, e := range editions {
		if err := edition.CheckName(e.Name); err != nil {
			return fmt.Errorf("edition %q: %w", e.Name, err)
		}
		if slices.ContainsFunc(editions[:i], func(other Edition) bool { return strings.EqualFold(other.Name, e.Name) }) {
			return fmt.Errorf("edition %q: there is another of that name", e.Name)
		}
	}
	return nil
}

func (s *Splicer) editions() []edition.Edition {
	editions := make([]edition.Edition, len(s.options.Editions))
	for i, e := range s.options.Editions {
		editions[i] = edition.Edition(e)
	}
	return editions
}
