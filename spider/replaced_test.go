package spider

import (
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

func TestTheFirstAndTheLatestVersionsAreKept(t *testing.T) {
	for size, want := range map[int]string{1: "astuvwxyz", maxReplacedSize / 2: "ayz", maxReplacedSize + 1: "a"} {
		var versions []atomstore.Version
		for letter := 'a'; letter <= 'z'; letter++ {
			versions = withVersion(versions, atomstore.Version{Content: atomstore.Text{HTML: strings.Repeat(string(letter), size)}})
		}
		got := ""
		for _, v := range versions {
			got += v.Content.HTML[:1]
		}
		if got != want {
			t.Errorf("of texts of %d bytes, %q are kept, want %q", size, got, want)
		}
	}
}

func TestSpamThatKeepsChangingPushesOutNoLastingVersion(t *testing.T) {
	start := time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC)
	version := func(text string, after time.Duration) atomstore.Version {
		return atomstore.Version{Content: atomstore.Text{HTML: text}, Until: start.Add(after)}
	}
	versions := []atomstore.Version{version("draft", 0), version("post", 100*day)}
	for i := range time.Duration(30) {
		versions = withVersion(versions, version("spam", 101*day+i*day))
	}
	if v := versions[1]; len(versions) != 1+maxReplaced || v.Content.HTML != "post" || v.Until.Before(start.Add(100*day)) {
		t.Errorf("%+v", versions)
	}
}

const oakText, casinoText = "A joiner who plants an oak does so for somebody else to fell", "Casino bonus doubles your first deposit when you sign up before Sunday"

func oakSaying(text string) string {
	return rss(post{"urn:1", "https://blog.example/oak", "Oak", "2025-06-10T08:10:11Z", text}) + rssEnd
}

func TestWrongClockLeavesNoMarkOnAVersion(t *testing.T) {
	t.Parallel()
	p, source := newTestPlanet(t), Source{Address: "feed.xml"}
	p.read(t, source, oakSaying(oakText))
	right := p.now
	p.now = right.AddDate(10, 0, 0)
	p.read(t, source, oakSaying(casinoText))
	p.now = right
	p.read(t, source, oakSaying(casinoText))
	if versions := p.entries(t, source.Address)[0].Replaced; len(versions) != 1 || versions[0].Until.After(p.now) {
		t.Errorf("%+v", versions)
	}
}

func TestHeldPostKeepsAReplacedText(t *testing.T) {
	t.Parallel()
	p, source := newTestPlanet(t), Source{Address: "feed.xml"}
	p.read(t, source, feedOf("Birds", "https://birds.example/", "Wren"))
	p.read(t, source, oakSaying(oakText))
	p.read(t, source, oakSaying(casinoText))
	if p.state(t, source.Address).Suspect == nil {
		t.Fatal("not held")
	}
	source.Approved = p.now
	p.read(t, source, oakSaying(casinoText))
	for _, e := range p.entries(t, source.Address) {
		if e.Headline() == "Oak" && len(e.Replaced) == 1 && strings.Contains(e.Replaced[0].Summary.HTML+e.Replaced[0].Content.HTML, "joiner") {
			return
		}
	}
	t.Error("the first text is lost")
}
