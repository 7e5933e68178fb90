package clean

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
)

func TestEveryFieldIsCleaned(t *testing.T) {
	const script = "javascript:alert(1)"
	text := atomstore.Text{HTML: "Oak<script>alert(1)</script>", Lang: `"><script>alert(1)`}
	links := []atomstore.Link{{Href: script}, {Rel: "enclosure", Href: "https://blog.example/a.mp3", Type: "<alert>"}}
	people := []atomstore.Person{{Name: "Jo", URI: script, Email: "alert"}}
	e := &atomstore.Entry{
		ID: "1", Title: text, Summary: atomstore.Text{HTML: `<p onclick="alert(1)">Ash`}, Content: text, Excerpt: text, Rights: text,
		Links: links, Authors: people, Contributors: people, Replaced: []atomstore.Version{{Content: text}},
		Event: &atomstore.Event{Overrides: []atomstore.Override{{Title: text, Content: text, Link: script}}},
		Source: atomstore.Source{Feed: atomstore.Feed{
			Title: text, Subtitle: text, Rights: text, Links: links, Authors: people, Icon: script, Logo: script, Lang: text.Lang,
		}},
	}
	event := e.Event
	if err := Entry(e, nil, nil); err != nil {
		t.Fatal(err)
	}
	if stored := string(atomstore.Marshal(e)); strings.Contains(stored, "alert") || e.Content.HTML != "Oak" || len(e.Links) != 1 {
		t.Errorf("stored: %s", stored)
	}
	if links[0].Href != script || people[0].URI != script || event.Overrides[0].Link != script {
		t.Error("what the entry shares with others was written to")
	}
}

func TestEachEntryKeepsItsOwnSource(t *testing.T) {
	var head Head
	for _, title := range []string{"Oak", "Oak", "Ash", "", "Oak"} {
		e := &atomstore.Entry{ID: "1", Source: atomstore.Source{Feed: atomstore.Feed{Title: atomstore.Text{HTML: title + "<script>x</script>"}}}}
		if err := Entry(e, nil, &head); err != nil || e.Source.Title.HTML != title {
			t.Errorf("the source of %q is %q, %v", title, e.Source.Title.HTML, err)
		}
	}
}

func TestLists(t *testing.T) {
	e := &atomstore.Entry{
		Authors:    []atomstore.Person{{Name: " Jo\n", URI: "mailto:jo@blog.example"}, {Name: "Jo", Email: "jo@blog.example"}, {}},
		Categories: []atomstore.Category{{Label: "Wood"}, {Term: " "}, {Term: "Wood", Label: "Wood"}},
	}
	want := &atomstore.Entry{
		Authors:    []atomstore.Person{{Name: "Jo", Email: "jo@blog.example"}},
		Categories: []atomstore.Category{{Term: "Wood", Label: "Wood"}},
	}
	if err := Entry(e, nil, nil); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, e); diff != "" {
		t.Error(diff)
	}
}

func TestTooLarge(t *testing.T) {
	e := &atomstore.Entry{Content: atomstore.Text{HTML: strings.Repeat("a", batch.MaxEntrySize+1)}}
	if err := Entry(e, nil, nil); !errors.Is(err, batch.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestBlankContentCountsAsNone(t *testing.T) {
	for html, blank := range map[string]bool{
		"<div> </div>": true, "<p>&nbsp;</p><p><br></p>": true, "<p>\u200b</p><!-- more -->": true,
		`<p><img src="https://example.org/c.gif" width="1" height="1"></p>`: true, "<div><script>count()</script></div>": true,
		"<p>&amp;</p>": false, `<p><img src="https://example.org/a.png"></p>`: false, "<svg><circle r='5'/></svg>": false,
	} {
		e := &atomstore.Entry{Summary: atomstore.Text{HTML: "Summary"}, Content: atomstore.Text{HTML: html}}
		if err := Entry(e, nil, nil); err != nil || (e.Body().HTML == "Summary") != blank {
			t.Errorf("%s: the body is %q (%v)", html, e.Body().HTML, err)
		}
	}
}

func TestLine(t *testing.T) {
	for s, want := range map[string]string{
		"two\r\n\t words":            "two words",
		"\x1b[31mred\x7f\u202e\xff":  "[31mred",
		"Café":                       "Café",
		strings.Repeat("€", maxLine): strings.Repeat("€", maxLine/3),
	} {
		if got := Line(s); got != want {
			t.Errorf("Line(%.20q) = %.20q, want %.20q", s, got, want)
		}
	}
}

func TestIsPlaceholder(t *testing.T) {
	for date, want := range map[time.Time]bool{{}: false, time.Unix(0, 0): true, time.Unix(-3600, 0): true, time.Unix(1e9, 0): false} {
		if IsPlaceholder(date) != want {
			t.Errorf("IsPlaceholder(%v) = %t", date, !want)
		}
	}
}
