package reports

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/selection/edition"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// keepsNothing names the options and programs that drop all that a source lists, or is empty if one entry gets through.
func keepsNothing(p *planet.Planet, s *catalog.Source) (string, error) {
	if len(s.State.Held) == 0 || strings.Contains(s.Message, "keeps none of the entries") {
		return "", nil
	}
	l, err := ledger.Open(p.Store, s.Key)
	listed := l.Keys(func(r *ledger.Record) bool { return r.Position > 0 })
	if err != nil || len(listed) == 0 {
		return "", state.Tolerate(err)
	}
	var filters []string
	for _, key := range listed {
		name, dropped := strings.CutPrefix(l.Posts[key].Fate(), "dropped by ")
		if !dropped {
			return "", nil
		}
		filters = append(filters, name)
	}
	slices.Sort(filters)
	return "its filters keep nothing: all that it lists is dropped by " + strings.Join(slices.Compact(filters), " or "), nil
}

// dryDays is longer than a club's summer break.
const dryDays = 90

// ranDry notes a calendar that still answers, but that nobody seems to keep.
func ranDry(c *catalog.Catalog, s *catalog.Source, zone *time.Location) string {
	since, far := c.Now.AddDate(0, 0, -dryDays), c.Now.AddDate(5, 0, 0)
	occurs := func(it *catalog.Item) bool {
		return it.MayOccur(since, far) && len(agenda.Of(c, it, c.ReadShown(it), since, far, zone)) > 0
	}
	if !s.State.Kind.Traits().EventsOnly || s.Health != state.OK || s.State.FirstSuccess.After(since) || slices.ContainsFunc(s.Events, occurs) {
		return ""
	}
	return fmt.Sprintf("no event in %d days, and none to come", dryDays)
}

// inNoEdition says why no edition takes a post of a source, or is empty. Without a main edition the
// front page has every post, so only a missing language is worth a word.
func inNoEdition(c *catalog.Catalog, s *catalog.Source) string {
	editions := c.Editions()
	if len(editions) == 0 || len(s.Posts) == 0 {
		return ""
	}
	for _, e := range editions {
		if slices.ContainsFunc(s.Posts, func(it *catalog.Item) bool { return c.Refusal(e, it) == "" }) {
			return ""
		}
	}
	newest := s.Posts[0]
	byLanguage := slices.ContainsFunc(editions, func(e edition.Edition) bool { return c.Refusal(e, newest) == "languages" })
	switch {
	case byLanguage && newest.Lang() == "":
		return "it is in no edition, since its feed states no language: set language in its section"
	case !slices.ContainsFunc(editions, func(e edition.Edition) bool { return e.Is(edition.Main) }):
		return ""
	case byLanguage:
		return fmt.Sprintf("it is in no edition: its language is %s", newest.Lang())
	}
	return "it is in no edition: vesper why gives the cause for each of its posts"
}
