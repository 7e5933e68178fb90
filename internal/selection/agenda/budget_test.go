package agenda

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

func TestTheHorizonGivesWayBeforeASource(t *testing.T) {
	now := time.Date(2025, 6, 15, 12, 0, 0, 0, time.UTC)
	centre := func(name string, classes, words int) share {
		e := &atomstore.Entry{Title: atomstore.Text{HTML: "Yoga for beginners"}, Content: atomstore.Text{HTML: strings.Repeat("word ", words)}}
		s, series := share{source: &catalog.Source{Settings: catalog.Settings{Address: name}}}, []*Occurrence{}
		for week := -6; week < 55; week++ {
			at := now.AddDate(0, 0, 7*week)
			series = append(series, &Occurrence{Entry: e, Occurrence: ical.Occurrence{Start: at, End: at, Title: e.Title, Content: e.Content, Location: "The Centre, 1 High Street"}})
		}
		for range classes {
			s.found = append(s.found, series)
		}
		return s
	}
	for _, c := range []struct {
		centres, giant int
		want           string
	}{
		{35, 0, ""},
		{100, 0, "the calendar shows only the next 210 days"},
		{35, 20_000, "giant: its events are left out"},
	} {
		b := newBudget(now, now.AddDate(0, -2, 0), now.AddDate(0, 13, 0), margin)
		for i := range c.centres {
			b.add(centre(fmt.Sprint("centre", i), 30, 100))
		}
		if c.giant > 0 {
			b.add(centre("giant", c.giant, 0))
		}
		got := ""
		if b.exceeded() {
			got, _, _ = strings.Cut(b.refusals()[0].String(), ": over the limit")
		}
		if got != c.want {
			t.Errorf("%d centres: got %q, want %q", c.centres, got, c.want)
		}
	}
}
