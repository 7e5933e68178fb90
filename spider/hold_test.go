package spider

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const blogSite = "https://blog.example/"

// lapse has a source answer with a parked page for half a year.
func (p *testPlanet) lapse(t *testing.T, source Source) {
	t.Helper()
	for range 6 {
		p.read(t, source, "<html>For sale")
		p.now = p.now.Add(30 * day)
	}
}

// mustHold fails unless the source is held, and has published just the posts that it had.
func (p *testPlanet) mustHold(t *testing.T, source Source, had int) {
	t.Helper()
	if river := p.river(t, source.Address); p.state(t, source.Address).Suspect == nil || len(river) != had {
		t.Errorf("it has got out: %q", river)
	}
}

func TestHeldFeedDoesNotFreeItself(t *testing.T) {
	spam := []string{"Casino", "Slots", "Poker"}
	for name, c := range map[string]struct {
		pause int // days
		then  string
	}{
		"by the old title":      {0, feedOf("Blog", blogSite, spam...)},
		"by one of the archive": {0, feedOf("Bets", blogSite, append(spam, "Ash")...)},
		"by a pause":            {40, feedOf("Bets", blogSite, spam...) + " "},
		"by a pause and more":   {40, feedOf("Bets", blogSite, "Bingo")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, source := newTestPlanet(t), Source{Address: "feed.xml"}
			p.read(t, source, feedOf("Blog", blogSite, "Ash", "Oak"))
			p.read(t, source, feedOf("Bets", blogSite, spam...))
			p.mustHold(t, source, 2)
			p.now = p.now.AddDate(0, 0, c.pause)
			p.read(t, source, c.then)
			p.mustHold(t, source, 2)
		})
	}
}

func TestBusyFeedComesBackFromBehindAPortal(t *testing.T) {
	t.Parallel()
	p, source := newTestPlanet(t), Source{Address: "feed.xml"}
	p.read(t, source, feedOf("Blog", blogSite, "Ash", "Oak"))
	p.read(t, source, feedOf("Hotel", "https://hotel.example/", "Sign in"))
	p.mustHold(t, source, 2)
	p.read(t, source, feedOf("Blog", blogSite, "Yew", "Elm"))
	if got := strings.Join(p.river(t, source.Address), ", "); got != "Yew @ 06-17, Elm @ 06-17, Ash @ 06-15, Oak @ 06-15" {
		t.Error(got)
	}
}

func TestOwnerWhoReturnsDoesNotReleaseAStrangersPosts(t *testing.T) {
	t.Parallel()
	p, source := newTestPlanet(t), Source{Address: "feed.xml"}
	p.read(t, source, feedOf("Blog", blogSite, "Ash", "Oak"))
	p.lapse(t, source)
	p.read(t, source, feedOf("Bets", blogSite, "Casino"))
	p.read(t, source, feedOf("Blog", blogSite, "Back", "Testing"))
	p.mustHold(t, source, 2)
	p.read(t, source, feedOf("Blog", blogSite, "Back", "Ash", "Oak"))
	if got := strings.Join(p.river(t, source.Address), ", "); strings.Contains(got, "Casino") || !strings.Contains(got, "Back") || !strings.Contains(got, "Testing") {
		t.Error(got)
	}
}

func TestOnlyItsPostsEndALapse(t *testing.T) {
	spam := feedOf("Blog", blogSite, "Casino")
	for name, between := range map[string]func(*testing.T, *testPlanet, Source){
		"an empty feed": func(t *testing.T, p *testPlanet, source Source) {
			p.read(t, source, feedOf("Blog", blogSite))
			p.read(t, source, feedOf("Blog", blogSite))
		},
		"a push": func(t *testing.T, p *testPlanet, source Source) {
			p.commit(t, must(p.ReadPush(p.store, source, []byte(spam), ""))(t))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, source := newTestPlanet(t), Source{Address: "feed.xml"}
			p.read(t, source, feedOf("Blog", blogSite, "Ash", "Oak"))
			p.lapse(t, source)
			between(t, p, source)
			p.read(t, source, spam)
			p.mustHold(t, source, 2)
		})
	}
}

func TestApprovalOutlastsAReadingThatFails(t *testing.T) {
	t.Parallel()
	p, source, other := newTestPlanet(t), Source{Address: "feed.xml"}, Source{Address: "other.xml"}
	p.read(t, other, feedOf("Blog", blogSite, "Fir"))
	p.read(t, source, feedOf("Blog", blogSite, "Oak"))
	p.read(t, source, feedOf("Birds", blogSite, "Wren"))

	file := must(filepath.Glob(filepath.Join(p.dir, "entries", string(other.key()), "*.atom")))(t)[0]
	whole := must(os.ReadFile(file))(t)
	must(0, os.WriteFile(file, whole[:len(whole)/2], 0o666))(t)
	source.Approved, source.Aliases = p.now, []string{other.Address}
	if report := p.read(t, source, feedOf("Birds", blogSite, "Rook")); report.Failed != 1 || report.Added != 0 {
		t.Errorf("with a damaged post to take over: %+v", report)
	}
	must(0, os.WriteFile(file, whole, 0o666))(t)
	p.read(t, source, feedOf("Birds", blogSite, "Rook"))
	if river := p.river(t, source.Address); len(river) != 4 {
		t.Error(river)
	}
}

func TestJoiningTwoAddressesLosesNoPost(t *testing.T) {
	t.Parallel()
	p, source, moved := newTestPlanet(t), Source{Address: "feed.xml"}, Source{Address: "new.xml"}
	p.read(t, source, feedOf("Blog", blogSite, "Oak"))
	p.read(t, source, feedOf("Birds", blogSite, "Wren"))
	p.mustHold(t, source, 1)
	p.read(t, moved, feedOf("Birds", blogSite, "Wren"))
	source.Current, source.Aliases = moved.Address, []string{moved.Address}
	p.read(t, source, feedOf("Birds", blogSite, "Rook"))
	if river := p.river(t, source.Address); len(river) != 3 || !slices.Contains(river, "Wren @ 06-17") {
		t.Error(river)
	}
}

func TestTombstoneReachesAPostThatTwoAddressesHad(t *testing.T) {
	t.Parallel()
	p, source, moved := newTestPlanet(t), Source{Address: "feed.xml"}, Source{Address: "new.xml"}
	oak, ash := post{"1", blogSite + "oak", "Oak", "2025-06-10T08:00:00Z", "one"}, post{"2", blogSite + "ash", "Ash", "2025-06-11T08:00:00Z", "two"}
	p.read(t, source, rss(ash, oak)+rssEnd)
	p.read(t, moved, rss(ash, oak)+rssEnd)
	source.Current, source.Aliases = moved.Address, []string{moved.Address}
	p.read(t, source, rss(ash)+`<at:deleted-entry ref="1" when="2025-06-16T23:00:00Z"/>`+rssEnd)
	if got := strings.Join(p.river(t, source.Address), ", "); got != "Ash @ 06-11" {
		t.Error(got)
	}
}

func TestTombstonesAloneDeleteNothingAfterALapse(t *testing.T) {
	t.Parallel()
	const tombstone = `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0"><title>Blog</title>
<at:deleted-entry ref="https://blog.example/Ash" when="2026-01-01T00:00:00Z"/></feed>`
	for lapsed, want := range map[bool]int{false: 1, true: 2} {
		p, source := newTestPlanet(t), Source{Address: "feed.xml"}
		if p.read(t, source, feedOf("Blog", blogSite, "Ash", "Oak")); lapsed {
			p.lapse(t, source)
		}
		p.read(t, source, tombstone)
		p.read(t, source, tombstone+" ")
		if stored := len(p.entries(t, source.Address)); stored != want {
			t.Errorf("lapsed: %v; %d posts are left, want %d", lapsed, stored, want)
		}
	}
}
