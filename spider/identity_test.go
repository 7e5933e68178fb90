package spider

import (
	"cmp"
	"flag"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/sanitize"
)

type post struct{ id, link, title, date, text string }

// rss returns a feed of https://blog.example/, without its end.
func rss(posts ...post) string {
	doc := `<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0">` +
		"<channel><title>Blog</title><link>https://blog.example/</link>"
	for _, p := range posts {
		published, updated, _ := strings.Cut(p.date, ">")
		doc += "<item>"
		for _, field := range [][2]string{
			{"guid", p.id}, {"link", p.link}, {"title", p.title}, {"pubDate", published}, {"atom:updated", updated}, {"description", p.text},
		} {
			if field[1] != "" {
				doc += fmt.Sprintf(`<%s isPermaLink="false">%s</%[1]s>`, field[0], html.EscapeString(field[1]))
			}
		}
		doc += "</item>"
	}
	return doc
}

const rssEnd = "</channel></rss>"

// read runs the planet on a document, and moves on a day.
func (p *testPlanet) read(t failer, source Source, doc string) Report {
	t.Helper()
	file := filepath.Join(p.dir, "feed.xml")
	must(0, os.WriteFile(file, []byte(doc), 0o666))(t)
	source.URL = address.OfFile(file)
	report := p.run(t, Pass{}, source)
	p.now = p.now.AddDate(0, 0, 1)
	return report
}

// river describes a source's entries as the fixtures do.
func (p *testPlanet) river(t failer, address string) (lines []string) {
	for _, e := range p.entries(t, address) {
		line := e.Headline() + " @ " + strings.TrimPrefix(e.Place.Format(time.DateOnly), "2025-")
		if e.Marks.Has(atomstore.Backlog) {
			line += " backlog"
		}
		lines = append(lines, line)
	}
	return lines
}

func TestHistories(t *testing.T) {
	for _, history := range must(txtar.ParseFile("testdata/histories.txtar"))(t).Files {
		t.Run(history.Name, func(t *testing.T) {
			t.Parallel()
			p, source := newTestPlanet(t), Source{Address: "feed.xml"}
			var posts []post
			var extra, end string
			text := strings.ReplaceAll(string(history.Data), "LONG", "and then twelve more words that no other post is likely to have")
			for line := range strings.Lines(text) {
				switch verb, rest, _ := strings.Cut(strings.TrimSpace(line), " "); verb {
				case "":
				case "future_dates":
					source.FutureDates = rest
				case "ignore_in_feed":
					source.IgnoreInFeed = strings.Fields(rest)
				case "new_feed_items":
					must(fmt.Sscan(rest, &source.NewFeedItems))(t)
				case "deleted":
					extra += fmt.Sprintf(`<at:deleted-entry ref=%q when="2025-06-14T23:00:00Z"/>`, rest)
				case "draft":
					extra += fmt.Sprintf(`<item><guid>%s</guid><control xmlns="http://www.w3.org/2007/app"><draft>yes</draft></control></item>`, rest)
				case "cut":
					end = "<item><guid>half</guid><title>Hal"
				case "=>":
					p.read(t, source, rss(posts...)+extra+cmp.Or(end, rssEnd))
					if got := strings.Join(p.river(t, source.Address), ", "); got != rest {
						t.Fatalf("before %s:\n got %s\nwant %s", p.now.Format(time.DateOnly), got, rest)
					}
					posts, extra, end = nil, "", ""
				default:
					posts = append(posts, parsePost(line))
				}
			}
		})
	}
}

func parsePost(line string) post {
	f := strings.Split(line, "|")
	for i := range f {
		f[i] = strings.TrimSpace(f[i])
	}
	if strings.HasPrefix(f[1], "/") {
		f[1] = "https://blog.example" + f[1]
	}
	dates := strings.Split(f[3], ">")
	for i, date := range dates {
		if len(date) == len("06-14") {
			dates[i] = "2025-" + date + "T09:00:00Z"
		}
	}
	return post{f[0], f[1], f[2], strings.Join(dates, ">"), f[4]}
}

// TestEveryPostOnceAndInOrder follows a blog with one vice in each field, as posts come, are
// edited and scroll out.
func TestEveryPostOnceAndInOrder(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "40", "rapid.nofailfile": "true", "rapid.shrinktime": "3s"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			must(0, f.Value.Set(value))(t)
		}
	}
	// In a pattern, N is the post's number and R the run's.
	ids := []string{"", "id-N", "same", "random-N-R", "https://hostR.example/N"}
	links := []string{"", "https://blog.example/N", "https://blog.example/", "https://blog.example/all", "https://blog.example/N?utm_source=R", "https://hostR.example/N"}
	titles := []string{"", "Title N", "Same title"}
	dates := []string{"", "2025-05-1NT09:00:00Z", "2025-05-01", "2025-06-1RT09:00:00Z", "2031-01-1NT09:00:00Z"}
	rapid.Check(t, func(rt *rapid.T) {
		pick := func(label string, from []string) string { return rapid.SampledFrom(from).Draw(rt, label) }
		pattern := post{pick("id", ids), pick("link", links), pick("title", titles), pick("date", dates), "postN aN bN cN dN eN fN gN hN iN jN kN"}
		// An edit of a post that only its text sets apart, or that has a new id, is as likely a new post.
		editable := pattern.id == "id-N" || !strings.Contains(pattern.id, "R") && (strings.Contains(pattern.title, "N") ||
			strings.Contains(pattern.link, "/N") || strings.HasPrefix(pattern.date, "2025-05-1N"))
		if strings.Contains(pattern.date, "R") && pattern.id != "id-N" {
			return // a post that comes again with another date and no id of use is the next of a series
		}
		window := rapid.IntRange(2, 4).Draw(rt, "window")
		p, source := newTestPlanet(t), Source{Address: "feed.xml"}
		edits, places := map[int]string{}, map[int]time.Time{}
		count := 2
		for run := range 3 {
			var posts []post
			for n := count - 1; n >= max(count-window, 0); n-- {
				if rapid.IntRange(0, 3).Draw(rt, "edit") == 3 && editable {
					edits[n] = " edit" + strings.Repeat("s", run)
				}
				fill := strings.NewReplacer("N", fmt.Sprint(n), "R", fmt.Sprint(run)).Replace
				posts = append(posts, post{fill(pattern.id), fill(pattern.link), fill(pattern.title), fill(pattern.date), fill(pattern.text) + edits[n]})
			}
			p.read(rt, source, rss(posts...)+rssEnd)
			entries := p.entries(rt, source.Address)
			if len(entries) != count {
				rt.Fatalf("run %d: %d posts, but stored are %q", run, count, p.river(rt, source.Address))
			}
			slices.Reverse(entries)
			for n, e := range entries {
				if want := strings.ReplaceAll(pattern.text, "N", fmt.Sprint(n)) + edits[n]; sanitize.Text(e.Body().HTML) != want {
					rt.Fatalf("run %d: post %d reads %q, want %q", run, n, sanitize.Text(e.Body().HTML), want)
				}
				if place, known := places[n]; known && e.Place.After(place) {
					rt.Fatalf("run %d: post %d went from %v to %v", run, n, place, e.Place)
				}
				places[n] = e.Place
			}
			count += rapid.IntRange(0, 2).Draw(rt, "new posts")
		}
	})
}

func TestManyPostsWithRandomIDsAndOneTitle(t *testing.T) {
	t.Parallel()
	p, source := newTestPlanet(t), Source{Address: "feed.xml"}
	for run := range 2 {
		var posts []post
		for n := range 60 {
			posts = append(posts, post{id: fmt.Sprint(run, "-", n), title: "Note", text: fmt.Sprint("Text ", n)})
		}
		if report := p.read(t, source, rss(posts...)+rssEnd); run == 1 && report.Added+report.Edited > 0 {
			t.Errorf("the same posts again: %+v", report)
		}
	}
}

// TestPostsFromOneMouldStayApart slides a window over posts that differ in little but their id.
func TestPostsFromOneMouldStayApart(t *testing.T) {
	const notes = "This release mends some faults and brings the usual updates to all translations"
	moulds := map[string]post{
		"one date and text":  {"id-N", "https://blog.example/N", "Post N", "2025-06-10T09:00:00Z", "Body text."},
		"one long text":      {"id-N", "https://blog.example/N", "Post N", "2025-06-10T09:00:00Z", notes},
		"no links":           {"id-N", "", "Post N", "2025-06-10T09:00:00Z", notes},
		"no ids or links":    {"", "", "Post N", "2025-06-10T09:00:00Z", notes},
		"one link":           {"id-N", "https://blog.example/latest", "Post N", "2025-06-10T09:00:00Z", "Body text."},
		"dates only":         {"id-N", "https://blog.example/latest", "Today", "2025-06-10", "Item N"},
		"one path":           {"id-N", "https://hostN.example/news", "Post N", "", notes},
		"release notes":      {"id-N", "https://blog.example/N", "Release", "2025-06-10T09:00:00Z", "Version 1.N. " + notes},
		"bare release notes": {"", "", "Release", "", "Version 1.N. " + notes},
		"daily report":       {"id-N", "https://blog.example/today", "Report", "2025-06-1NT09:00:00Z", "N builds. " + notes},
		"quote of the day":   {"id-N", "https://blog.example/today", "Quote", "", "Saying N"},
		"photos":             {"id-N", "", "Photo", "2025-06-10", `<img alt="" src="/N.jpg">`},
	}
	for name, mould := range moulds {
		for _, window := range []int{1, 3} {
			t.Run(fmt.Sprint(name, "/", window), func(t *testing.T) {
				t.Parallel()
				p, source := newTestPlanet(t), Source{Address: "feed.xml"}
				p.now = p.now.AddDate(0, 1, 0)
				for _, first := range []int{0, 1, 1 + window} {
					var posts []post
					for n := first; n < first+window; n++ {
						fill := strings.NewReplacer("N", fmt.Sprint(n)).Replace
						posts = append(posts, post{fill(mould.id), fill(mould.link), fill(mould.title), fill(mould.date), fill(mould.text)})
					}
					p.read(t, source, rss(posts...)+rssEnd)
					if got := p.river(t, source.Address); len(got) != first+window {
						t.Fatalf("%d posts, but stored are %q", first+window, got)
					}
				}
			})
		}
	}
}

func TestDamagedLedgerIsReportedOnce(t *testing.T) {
	t.Parallel()
	p, source := newTestPlanet(t), Source{Address: "feed.xml"}
	p.read(t, source, rss(post{id: "1", title: "Oak"})+rssEnd)
	ledger := filepath.Join(p.dir, "state", ledger.File(atomstore.KeyOfSource(source.Address)))
	must(0, os.WriteFile(ledger, []byte("{"), 0o666))(t)
	news := p.read(t, source, rss(post{id: "2", title: "Ash"})+rssEnd).News
	if len(news) != 1 || !strings.Contains(news[0], "is damaged") || !strings.Contains(news[0], "may return") {
		t.Errorf("news %q", news)
	}
	if news := p.read(t, source, rss(post{id: "3", title: "Elm"})+rssEnd).News; len(news) > 0 {
		t.Errorf("said again: %q", news)
	}
}

// BenchmarkPostsThatDifferOnlyInText reads a feed whose posts have one id, link and title, and no dates.
func BenchmarkPostsThatDifferOnlyInText(b *testing.B) {
	for _, count := range []int{1000, 4000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				in := &ingest{ledger: &ledger.Ledger{}, given: map[atomstore.EntryKey]bool{}}
				for i := range count {
					e := &atomstore.Entry{ID: "same", Title: atomstore.Text{HTML: "Status"}, Content: atomstore.Text{HTML: fmt.Sprint(i)}}
					in.giveKey(&item{Entry: e}, true)
				}
			}
		})
	}
}

func TestStubIsFilledInWhereAllPostsHaveTheDayOfTheBuild(t *testing.T) {
	t.Parallel()
	p, source := newTestPlanet(t), Source{Address: "feed.xml"}
	build := func(date, text string) {
		var posts []post
		for title, body := range map[string]string{"Ash": "Springy, and good for handles", "Oak": "Hard, and slow to dry", "Elm": text} {
			posts = append(posts, post{"https://blog.example/" + title, "https://blog.example/" + title, title, date, body})
		}
		p.read(t, source, rss(posts...)+rssEnd)
	}
	build("2025-06-01T00:00:00Z", "Photos and write-up to follow")
	build("2025-06-10T00:00:00Z", "It does not split, so wheelwrights made their hubs of it")
	if stored := len(p.entries(t, source.Address)); stored != 3 {
		t.Errorf("%d posts", stored)
	}
}
