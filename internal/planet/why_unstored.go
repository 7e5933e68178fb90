package planet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/bin"
	"github.com/vesper-planet/vesper/internal/store/trace"
)

// whyUnstored looks for a post among those that were seen and are not in the catalog.
func (p *Planet) whyUnstored(c *catalog.Catalog, name string) (answers []string, err error) {
	all, err := allSightings(p.Store)
	if err != nil {
		return nil, err
	}
	configured := map[atomstore.SourceKey]*catalog.Source{}
	for _, s := range c.Sources {
		configured[s.Key] = s
		for _, problem := range s.State.Problems {
			if strings.Contains(problem, strconv.Quote(name)) {
				answers = append(answers, fmt.Sprintf("%s lists it, but it could not be used: %s", describe(s), problem))
			}
		}
		if s.Folder == "" {
			continue
		}
		for _, h := range s.State.Held { // a folder has no ledger
			all = append(all, sighting{Post: trace.Post{Source: s.Key, Key: atomstore.KeyOfEntry(h.ID), Link: h.Link, Title: h.Title}, reason: h.Reason})
		}
	}
	found := named(all, name)
	for _, s := range found {
		from, source := s.address, configured[s.Source]
		if source != nil {
			from = describe(source)
		}
		if s.row == nil || source == nil {
			answers = append(answers, fmt.Sprintf("%q from %s %s", s.Title, from, p.whereIs(s)))
		}
	}
	if slices.Sort(answers); len(answers) > 0 || len(c.Find(name)) > 0 {
		return answers, nil
	}
	fates, err := trace.Fates(p.Store, name, typedLink(name))
	for key, reason := range fates {
		if source := configured[key]; source != nil {
			answers = append(answers, fmt.Sprintf("it came from %s, which no longer lists it, and was %s", describe(source), reason))
		} else {
			answers = append(answers, "it was "+reason)
		}
	}
	slices.Sort(answers)
	return answers, err
}

// whereIs says what has become of a post that is not in the catalog.
func (p *Planet) whereIs(s sighting) string {
	switch {
	case s.row != nil:
		return "is stored, but its source was removed from the config"
	case s.binned == nil:
		return "was " + s.reason
	}
	until := s.binned.At.AddDate(0, 0, p.Config.Planet.BinDays).In(p.zone())
	wayBack := map[bin.Cause]string{
		bin.Expunged: "vesper expunge --undo, or a greater cache_keep_entries,",
		bin.Removed:  "adding the source again",
		bin.Filtered: "changing the filter",
	}[s.binned.Cause]
	return fmt.Sprintf("was %s, and is in the bin until %s: %s brings it back", reasonInBin(*s.binned), until.Format(time.DateOnly), wayBack)
}
