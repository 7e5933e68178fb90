package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// whyMerged says with which other sources' events those among some items are shown as one, and on
// what proof. It names the first day for each set of copies.
func whyMerged(p *planet.Planet, c *catalog.Catalog, items []*catalog.Item) (answers []string) {
	if !slices.ContainsFunc(items, func(it *catalog.Item) bool { return it.IsEvent }) {
		return nil
	}
	all, refused := p.Occurrences(c)
	for _, refusal := range refused {
		if refusal.Source == nil || slices.ContainsFunc(items, func(it *catalog.Item) bool { return it.Source == refusal.Source }) {
			answers = append(answers, refusal.String())
		}
	}
	if i := slices.IndexFunc(items, func(it *catalog.Item) bool { return it.IsEvent && !it.Source.GoneSince.IsZero() }); i >= 0 {
		answers = append(answers, "the coming events of "+items[i].Source.Describe()+" are left out until it can be read again")
	}
	asked := func(o *agenda.Occurrence) bool { return slices.Contains(items, o.Item) }
	told := map[string]bool{}
	for _, shown := range agenda.Merge(c, all) {
		if len(shown.Copies) == 0 || !asked(shown) && !slices.ContainsFunc(shown.Copies, asked) {
			continue
		}
		var others []string
		for _, other := range shown.Copies {
			others = append(others, describeEvent(other))
		}
		answer := fmt.Sprintf("%s is merged with %s, and the first is shown: they have %s", describeEvent(shown), strings.Join(others, " and "), shown.Proof)
		if !told[answer] {
			told[answer], answers = true, append(answers, shown.Start.Format("on 2006-01-02, ")+answer)
		}
	}
	return answers
}

func describeEvent(o *agenda.Occurrence) string {
	text := fmt.Sprintf("%q", o.Name)
	if o.Location != "" {
		text += fmt.Sprintf(" at %q", o.Location)
	}
	return text + " from " + o.Item.Source.Describe()
}
