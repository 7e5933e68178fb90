package site

import (
	"cmp"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// The status page looks for held-back posts among a source's newest few, which are those that an
// author will ask about, and names at most maxHeld.
const (
	heldAmong = 20
	maxHeld   = 5
)

// addStatus adds the page on which authors see how their feed is doing. It leaves out the time of
// the last fetch, which would change it on every run.
func (s *Site) addStatus() {
	statuses := make([]view.Status, len(s.sources))
	var sum digest.Sum
	for i, source := range s.sources {
		st := view.Status{Message: publicMessage(source.Message, source), Entries: len(source.Items), Held: s.held(source)}
		if since := source.State.FailingSince; !since.IsZero() {
			st.FailingSince = since.In(s.options.Zone)
		}
		if !source.LastPost.IsZero() {
			st.LastPost = source.LastPost.In(s.options.Zone)
		}
		sum = sum.Add(uint64(s.fullDigest(source))).Text(st.Message).
			Add(uint64(st.Entries)).Add(uint64(st.FailingSince.Unix())).Add(uint64(st.LastPost.UnixMicro()))
		for _, h := range st.Held {
			sum = sum.Text(h.Headline, h.Link, h.Reason)
		}
		statuses[i] = st
	}
	s.addPage("status.html", "status.html", "status", sum, func(r *rendering, p *view.Page) {
		for i, st := range statuses {
			st.Source = r.fullSource(s.sources[i])
			p.Statuses = append(p.Statuses, st)
		}
	})
}

// held lists posts that are not in the river. Hidden ones are not named, here or anywhere.
func (s *Site) held(source *catalog.Source) []view.Held {
	var held []view.Held
	for _, h := range source.State.Held {
		if !s.catalog.Hides(h.ID, h.Link) {
			held = append(held, view.Held{Headline: cmp.Or(h.Title, h.Link), Link: h.Link, Reason: publicMessage(h.Reason, source)})
		}
	}
	for i := range source.Items[:min(len(source.Items), heldAmong)] {
		it, reason := &source.Items[i], ""
		switch {
		case it.Hidden:
		case it.Original != nil:
			reason = "a duplicate of the post from " + it.Original.Source.Name
		case it.Marks.Has(atomstore.Backlog):
			reason = "part of a new feed's backlog, so only in the archives"
		}
		if reason != "" {
			held = append(held, view.Held{Headline: cmp.Or(it.Headline(), it.Link()), Link: it.Link(), Reason: reason})
		}
	}
	return held[:min(len(held), maxHeld)]
}
