package reports

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// editionsOf says which editions take an item, and what keeps it out of the others. It goes on
// from a verdict, and is empty on a planet without editions.
func editionsOf(c *catalog.Catalog, it *catalog.Item) string {
	if it.Hidden {
		return ""
	}
	it = cmp.Or(it.Original, it)
	var b strings.Builder
	for _, e := range c.Editions() {
		var cause string
		switch c.Refusal(e, it) {
		case "":
			fmt.Fprintf(&b, "; it is in the edition %s", e.Name)
			continue
		case "editions":
			cause = "its source does not name that in editions"
		case "languages":
			cause = fmt.Sprintf("its language is %s, and languages = %s",
				cmp.Or(it.Lang(), "not stated (the source's language option can set it)"), strings.Join(e.Languages, " "))
		case "categories":
			cause = "it has none of that edition's categories"
		default:
			cause = "it has one of that edition's exclude_categories"
		}
		fmt.Fprintf(&b, "; it is not in the edition %s: %s", e.Name, cause)
	}
	return b.String()
}
