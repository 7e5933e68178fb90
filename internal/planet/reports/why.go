package reports

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/retention"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// Why says where the post with an address or id is on the planet, or why it is not. It gives
// a line for each source that knows the post.
func Why(ctx context.Context, p *planet.Planet, name string) ([]string, error) {
	if err := p.Upgrade(ctx); err != nil {
		return nil, err
	}
	c, err := p.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	name = retention.PostNamed(c, name)
	var answers []string
	if items := c.Find(name); len(items) > 0 {
		site, err := p.Site(ctx)
		if err != nil {
			return nil, err
		}
		for _, it := range items {
			shown := it
			if it.Original != nil {
				shown = it.Original
			}
			verdict := verdictOn(c, it, site.PagesOf(shown.Source.Address, shown.Key))
			answers = append(answers, fmt.Sprintf("%q from %s %s", it.Headline(), it.Source.Describe(), verdict+editionsOf(c, it)))
			if it.WasReplaced {
				answers = append(answers, "its feed has edited it, and the earlier text is kept in "+
					filepath.Join(p.Store.Dir(), "entries", string(it.Source.Key), it.Key.String()+".atom"))
			}
		}
		answers = append(answers, whyMerged(p, c, items)...)
	}
	for _, s := range c.Sources {
		for _, row := range s.LaterNamed(name) {
			answers = append(answers, fmt.Sprintf("%q from %s is hidden: it came after the day on which its source was retired", row.Headline(), s.Describe()))
		}
	}
	answers = append(answers, whyLeftOut(c, name)...)
	unstored, err := retention.NewKeeper(p).Why(ctx, c, retention.NameOf(name))
	if answers = append(answers, unstored...); err != nil || len(answers) > 0 {
		return answers, err
	}
	if c.Hides(name, name) {
		return []string{"it is hidden: the config's hide list names it"}, nil
	}
	return whyUnseen(c, name), nil
}

func verdictOn(c *catalog.Catalog, it *catalog.Item, pages []string) string {
	where := "on " + strings.Join(pages[:min(len(pages), 4)], ", ")
	switch {
	case it.Marks.Has(atomstore.Withdrawn):
		return "is withdrawn: it has left its feed, and its page is gone, so its author has taken it down; it is back if the feed lists it again"
	case it.Original != nil && it.Original.Marks.Has(atomstore.Withdrawn):
		return "is a duplicate of a post that its author has withdrawn"
	case it.Hidden:
		return "is hidden: the config's hide list names it"
	case it.Original != nil:
		return fmt.Sprintf("is a duplicate of %q from %s, which is %s", it.Original.Headline(), it.Original.Source.Describe(), where)
	case len(pages) == 0 && !it.Marks.Has(atomstore.CalendarOnly):
		return "is stored, but no template reaches it: see items_per_page, days_per_page, new_feed_items and items_per_feed"
	case len(pages) == 0:
		return "is stored, but does not happen within calendar_days_back and calendar_days_ahead"
	case it.Marks.Has(atomstore.Backlog):
		return "is held back from the river as a new feed's backlog (new_feed_items), and is listed " + where
	case !it.Marks.Has(atomstore.CalendarOnly) && !slices.Contains(slices.Collect(c.River()), it):
		return "is held back from the river by items_per_feed, and is listed " + where
	}
	return "is " + where
}

// whyUnseen looks at the sources that the post might have come from.
func whyUnseen(c *catalog.Catalog, name string) []string {
	site := address.Site(name)
	answers := []string{"never seen: no source has listed this address or id"}
	for _, s := range c.Sources {
		onSite := site == address.Site(s.CurrentAddress()) || site == address.Site(s.Link) ||
			len(s.Items) > 0 && site == address.Site(s.Items[0].Link())
		switch {
		case site == "" || !onSite:
		case s.Health == state.Suspected || s.Health == state.Retired:
			answers = append(answers, strings.TrimSuffix(fmt.Sprintf("its source may be %s, which is %s: %s", s.Describe(), s.Health, s.Message), ": "))
		case s.State.Error != "":
			answers = append(answers, fmt.Sprintf("its source may be %s, which is %s since %s: %s",
				s.Describe(), s.Health, s.State.FailingSince.Format(time.RFC3339), s.Message))
		case s.Health == state.New:
			answers = append(answers, fmt.Sprintf("its source may be %s, which has not been read yet", s.Describe()))
		default:
			answers = append(answers, strings.TrimSuffix(fmt.Sprintf("its source may be %s, which did not have it at %s: %s",
				s.Describe(), s.State.LastSuccess.Format(time.RFC3339), s.Message), ": "))
		}
	}
	if len(answers) == 1 && site != "" {
		answers = append(answers, "no source is on "+site+": vesper add subscribes to one")
	}
	return answers
}

// whyLeftOut looks among the sources' problems, and what a folder leaves out: that has no records.
func whyLeftOut(c *catalog.Catalog, name string) (answers []string) {
	names := catalog.Names(name)
	for _, s := range c.Sources {
		for _, problem := range s.State.Problems {
			if strings.Contains(problem, strconv.Quote(name)) {
				answers = append(answers, fmt.Sprintf("%s lists it, but it could not be used: %s", s.Describe(), problem))
			}
		}
		for _, h := range s.State.Held {
			if s.Folder != "" && names(h.ID, h.Link) {
				answers = append(answers, fmt.Sprintf("%q from %s was %s", h.Title, s.Describe(), h.Reason))
			}
		}
	}
	return answers
}
