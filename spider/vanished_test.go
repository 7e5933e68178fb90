package spider

import (
	"fmt"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/ledger"
)

// numbered returns a feed of the posts with some numbers, which are their ids and their days.
func numbered(numbers ...int) string {
	var posts []post
	for _, n := range numbers {
		posts = append(posts, post{fmt.Sprint(n), fmt.Sprint(blogSite, n), fmt.Sprint("Post ", n), fmt.Sprintf("2025-06-%02dT08:10:11Z", n), ""})
	}
	return rss(posts...) + rssEnd
}

func (p *testPlanet) probe(t *testing.T, source Source, id string) *ledger.Probe {
	t.Helper()
	return must(ledger.Open(p.store, source.key()))(t).Posts[atomstore.KeyOfEntry(id)].Probe
}

func TestWhichPagesAreAskedFor(t *testing.T) {
	for name, c := range map[string]struct {
		listings [][]int
		asked    bool
	}{
		"next to one that vanished before":       {[][]int{{5, 4, 3, 2}, {5, 4, 2}, {5, 2}}, true},
		"the same, as a new post comes":          {[][]int{{5, 4, 3, 2, 1}, {5, 4, 2, 1}, {6, 5, 2, 1}}, true},
		"with all that had filled the feed":      {[][]int{{3, 2, 1}, {6, 5, 4}, {7, 6, 5}, {8, 3, 2}}, true},
		"pushed out by old posts far apart":      {[][]int{{3, 2, 1}, {6, 5, 4}, {9, 8, 7}, {6, 1}}, false},
		"scrolled out above a post that is kept": {[][]int{{5, 4, 3, 1}, {6, 5, 4, 1}, {7, 6, 5, 1}}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, source := newTestPlanet(t), Source{Address: "feed.xml"}
			for _, listing := range c.listings {
				p.read(t, source, numbered(listing...))
			}
			if probe := p.probe(t, source, "4"); (probe != nil) != c.asked {
				t.Errorf("%+v", probe)
			}
		})
	}
}

func TestWrongClockPutsOffNoProbe(t *testing.T) {
	t.Parallel()
	p, source := newTestPlanet(t), Source{Address: "feed.xml"}
	p.read(t, source, numbered(3, 2, 1))
	right := p.now
	p.now = right.AddDate(10, 0, 0)
	p.read(t, source, numbered(3, 1))
	w := must(p.store.Lock())(t)
	l, change := must(ledger.Open(p.store, source.key()))(t), w.Change(source.key())
	l.Posts[atomstore.KeyOfEntry("2")].Probe = &ledger.Probe{Tries: 1, Next: p.now.Unix()}
	must(0, l.Save(change))(t)
	must(0, w.Commit(change))(t)
	w.Close()

	p.now = right
	p.read(t, source, numbered(3, 1))
	if at, next := p.state(t, source.Address).ProbeAt, p.probe(t, source, "2").Next; at.After(p.now) || next > p.now.Unix() {
		t.Error(at, time.Unix(next, 0))
	}
}
