package splice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/selection/edition"
)

// An Edition is a sub-planet in a folder of its own. It is a struct, of which only Name is needed:
//
//   - Name string is the folder, and what a Source's Editions call it. The edition "main" has no
//     folder, and narrows the front page.
//   - Title and Description string, and Locales []string, replace the planet's.
//   - Languages, Categories and ExcludeCategories []string select posts, as in docs/editions.md.
type Edition edition.Edition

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
