package sitetest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/internal/format/words"
	"github.com/vesper-planet/vesper/internal/test/browsertest"
)

// searched is true once the search page has done what it was asked.
const searched = `document.getElementById("v-results")?.ariaBusy === "false"`

// fill sets a field of the search page, and waits for the results.
func fill(tab *browsertest.Tab, field, value string) {
	text, _ := json.Marshal(value)
	browsertest.Eval[bool](tab, fmt.Sprintf(`Object.assign(document.querySelector("[name=%s]"), {value: %s}).dispatchEvent(new Event("input"))`, field, text))
	tab.Wait(searched)
}

func openSearch(tab *browsertest.Tab, base, query string) {
	tab.Open(base + "search.html?q=" + url.QueryEscape(query))
	tab.Wait(searched)
}

func chooseSource(tab *browsertest.Tab, name string) {
	fill(tab, "source", browsertest.Eval[string](tab, fmt.Sprintf(`[...document.querySelectorAll("option")].find((o) => o.text === %q).value`, name)))
}

func wantAll(t *testing.T, tab *browsertest.Tab, selector string, want ...string) {
	t.Helper()
	if got := texts(tab, selector); !slices.Equal(got, want) {
		t.Errorf("%s on %s: got %q, want %q", selector, browsertest.Eval[string](tab, "location.href"), got, want)
	}
}

func TestSearch(t *testing.T) {
	t.Parallel()
	s, tab := build(t, "[backlog.rss]\n", root+"/config.ini", "testdata/awkward.ini"), browse(t)
	for _, base := range []string{s.url, s.onDisk()} {
		tab.Open(base + "search.html")
		tab.Press("dew")
		tab.Wait(searched)
		wantFirst(t, tab, "#v-results a", "A dew heater that thinks")
		for query, want := range map[string]string{
			"SATURN?": "A first look at Saturn", "keeper roof": "The roof rolls at last", "大三角": "梅雨の晴れ間に夏の大三角",
			"cafe": "Café <img src=x onerror=window.ran=1> </script>",
		} {
			fill(tab, "q", query)
			wantFirst(t, tab, "#v-results a", want)
		}
		for _, query := range []string{"no+such+(thingamy[", "???"} {
			fill(tab, "q", query)
			wantFirst(t, tab, "#v-found", "Nothing matches.")
		}
		openSearch(tab, base, "night")
		chooseSource(tab, "Logbook")
		wantFirst(t, tab, "#v-found", fmt.Sprint("Results: ", backlog))
		tab.Click("#v-show-more")
		tab.Wait(`document.activeElement === document.querySelector("#v-results li:nth-child(11) a")`)
		openSearch(tab, base, "first saturn")
		wantTrue(t, tab, fmt.Sprintf(`document.querySelector("#v-results a").href.startsWith(%q)`, base+"posts/"))
		tab.Click("#v-results a")
		tab.Wait(`document.querySelector("h1").textContent === "A first look at Saturn"`)
	}
}

type feedItem struct {
	ID      string              `json:"id"`
	URL     string              `json:"url"`
	Title   string              `json:"title,omitempty"`
	HTML    string              `json:"content_html"`
	Date    time.Time           `json:"date_published"`
	Authors []map[string]string `json:"authors,omitempty"`
}

// blog writes a feed, and returns its section of a config.
func blog(t *testing.T, name string, items ...feedItem) string {
	for i := range items {
		items[i].ID = fmt.Sprintf("https://%s.example.org/%d", name, i)
		items[i].URL = items[i].ID
	}
	list, err := json.Marshal(items)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), name+".json")
	write(t, file, fmt.Sprintf(`{"version": "https://jsonfeed.org/version/1.1", "title": %q, "items": %s}`, name, list))
	return "[" + file + "]\n"
}

func june(year int) time.Time { return time.Date(year, time.June, 1, 12, 0, 0, 0, time.UTC) }

func TestSearchRanksNarrowsAndQuotes(t *testing.T) {
	t.Parallel()
	var crowd []map[string]string
	for i := range 40 {
		crowd = append(crowd, map[string]string{"name": fmt.Sprintf("Observer Number%d", i)})
	}
	s := build(t, "[Planet]\nname = Birds\n[edition:main]\n"+
		blog(t, "ada",
			feedItem{Title: "Often", HTML: strings.Repeat("A swift. ", 30), Date: june(2025)},
			feedItem{Title: "Once, and late", HTML: strings.Repeat("Nothing much today. ", 2000) + "Then a <b>Swíft</b>!", Date: june(2025)},
			feedItem{Title: "On swifts", HTML: "They scream.", Date: june(2019), Authors: crowd},
		)+"editions = main\n"+
		blog(t, "bo", feedItem{HTML: "<p><strong>Content warning:</strong> food</p><hr><p>A swift ate a spider.</p>", Date: june(2024)})+"editions = main\n"+
		blog(t, "cy", feedItem{Title: "Elsewhere", HTML: "A swift.", Date: june(2024)}))
	tab := browse(t)
	openSearch(tab, s.url, "swift")
	wantAll(t, tab, "#v-results a", "On swifts", "Often", "Content warning: food", "Once, and late")
	wantAll(t, tab, "#v-results li:last-child mark", "Swíft")
	wantFirst(t, tab, "#v-results li:nth-child(3)", "Content warning: food 1 Jun 2024 · bo")
	fill(tab, "year", "2025")
	wantAll(t, tab, "#v-results a", "Often", "Once, and late")
	fill(tab, "year", "")
	chooseSource(tab, "bo")
	tab.Open(browsertest.Eval[string](tab, "location.href"))
	tab.Wait(searched)
	wantAll(t, tab, "#v-results a", "Content warning: food")
	openSearch(tab, s.url, "number39")
	wantAll(t, tab, "#v-results a", "On swifts")

	openSearch(tab, s.url, "elsewhere")
	wantFirst(t, tab, "#v-found", "No post matches.")
	tab.Click("#v-whole a")
	tab.Wait(`location.pathname.includes("/all/") && ` + searched)
	wantAll(t, tab, "#v-results a", "Elsewhere")
}

func TestSearchFindsEvents(t *testing.T) {
	t.Parallel()
	calendar := func(name string, events ...string) string {
		text := "BEGIN:VCALENDAR\nVERSION:2.0\nX-WR-CALNAME:" + name + "\n"
		for _, e := range events {
			text += "BEGIN:VEVENT\n" + e + "\nEND:VEVENT\n"
		}
		file := filepath.Join(t.TempDir(), name+".ics")
		write(t, file, text+"END:VCALENDAR\n")
		return "[" + file + "]\n"
	}
	const fair = "UID:fair@example.org\nSUMMARY:Lantern fair\nLOCATION:Old Mill\nDTSTART:20250621T170000Z"
	s := build(t, "[Planet]\nname = Town\ntimezone = Europe/Berlin\n"+calendar("Library", fair+"\nDESCRIPTION:With chestnuts",
		"UID:1@example.org\nSUMMARY:Lantern\nDTSTART:20250610T100000Z",
		"UID:2@example.org\nSUMMARY:Make a lantern\nDTSTART;VALUE=DATE:20250620", "UID:3@example.org\nSUMMARY:Make a lantern\nDTSTART;VALUE=DATE:20250627")+calendar("Choir", strings.Replace(fair, "Old Mill", "Old Mill\\, Weirside", 1)+"\nDESCRIPTION:We sing madrigals",
		"UID:s@example.org\nSUMMARY:Singing\nDESCRIPTION:Bring a lantern\nDTSTART:20250610T160000Z\nRRULE:FREQ=WEEKLY;COUNT=3",
		"UID:s@example.org\nSUMMARY:Singing\nRECURRENCE-ID:20250624T160000Z\nDTSTART:20250624T160000Z\nSTATUS:CANCELLED",
		"UID:walk@example.org\nSUMMARY:Lantern walk\nDTSTART:20250701T200000Z\nSTATUS:CANCELLED"))
	tab := browse(t)
	openSearch(tab, s.url, "lantern")
	wantFirst(t, tab, "#v-found", "Results: 5")
	got := strings.ReplaceAll(strings.Join(texts(tab, "#v-results li"), "\n"), ",", "")
	if diff := cmp.Diff(`Make a lantern Event Fri 20 Jun 2025 · Fri 27 Jun 2025 Library
Lantern fair Event Sat 21 Jun 2025 19:00 Old Mill · Choir Library With chestnuts
Lantern walk Cancelled Tue 1 Jul 2025 22:00 Choir
Singing Event Tue 17 Jun 2025 18:00 · Tue 24 Jun 2025 18:00 (Cancelled) Choir Bring a lantern
Lantern Event Tue 10 Jun 2025 12:00 Library`, strings.Replace(got, "Library Choir", "Choir Library", 1)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	openSearch(tab, s.url, "chestnuts madrigals weirside") // no copy has them all
	wantAll(t, tab, "#v-results a", "Lantern fair")
	for _, group := range []string{"Choir", "Library"} {
		openSearch(tab, s.url, "mill "+group)
		chooseSource(tab, group)
		wantAll(t, tab, "#v-results a", "Lantern fair")
	}
}

// The index and its reader must find just what a scan of every post does.
func TestSearchEqualsAScan(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(28, 1))
	syllables := strings.Fields("ka Ké lo ŁO mi straß n'o ΟΣ да й 夏 の 空 ｶﾞ 𠮷 﨑 서 울 हि न् 1 2.0 v . C++ f# 𐐀 x\u00ady e\u0301 - ? ,")
	text := func(count int) string {
		var b strings.Builder
		for range count {
			for range 1 + r.IntN(4) {
				b.WriteString(syllables[r.IntN(len(syllables))])
			}
			b.WriteByte(' ')
		}
		return b.String()
	}
	items := make([]feedItem, 150)
	for i := range items {
		items[i] = feedItem{Title: fmt.Sprint(text(3), i), HTML: text(10 + i%10/9*900), Date: june(2025).AddDate(0, 0, -i*i/7)}
	}
	s, tab := build(t, "[Planet]\nname = Scan\n"+blog(t, "z", items...)), browse(t)
	tab.Open(s.onDisk() + "search.html")
	total := 0
	for range 100 {
		from := strings.Fields(items[r.IntN(len(items))].HTML)
		typed := []rune(from[r.IntN(len(from))] + " " + from[r.IntN(len(from))])
		query, want := string(typed[:1+r.IntN(len(typed))]), []string{}
		for _, item := range items {
			if q := words.ParseQuery(query); len(q) > 0 && q.Matches(item.Title, item.HTML) {
				want = append(want, item.URL)
			}
		}
		quoted, _ := json.Marshal(query)
		// Every twentieth result counts only if its title or its passage shows one of the words.
		got := browsertest.Eval[[]string](tab, fmt.Sprintf(`(async () => {
			const index = (window.scanned ??= vesperIndex("search/")), terms = vesperWords.terms(%s), search = new index.Search(terms, {});
			for (const segment of terms.length ? await index.segments() : []) await search.add(segment);
			const marks = (p) => [...vesperWords.mark(p.title, terms), ...vesperWords.passage(p.text.join(""), terms)].some((node) => node.tagName);
			return (await Promise.all(search.ranked().map(index.piece))).filter((p, i) => i %% 20 || marks(p)).map((p) => p.link);
		})()`, quoted))
		slices.Sort(got)
		slices.Sort(want)
		if total += len(want); !slices.Equal(got, want) {
			t.Errorf("%q (-scan +index):\n%s", query, cmp.Diff(want, got))
		}
	}
	if total < 500 {
		t.Errorf("the queries found only %d posts", total)
	}
}

func TestSearchOfOldPostsAndAfterABuild(t *testing.T) {
	t.Parallel()
	items := make([]feedItem, 60)
	for i := range items {
		items[i] = feedItem{Title: fmt.Sprint("Walk ", i), HTML: fmt.Sprintf("A heron, and bird%dx.", i), Date: june(2025).AddDate(0, -i, 0)}
	}
	before, after := build(t, "[Planet]\nname = A\n"+blog(t, "a", items[3:]...)), build(t, "[Planet]\nname = A\n"+blog(t, "a", items...))
	// Only a very large planet has segments that count as old, so this one's list is made to say so of all but the first.
	list := filepath.Join(after.dir, "search", "index.js")
	data, err := os.ReadFile(list)
	if err != nil {
		t.Fatal(err)
	}
	write(t, list, strings.ReplaceAll(string(data), "},{", `},{"old":true,`))
	var dir atomic.Pointer[string]
	dir.Store(&before.dir)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=600")
		files(*dir.Load())(w, r)
	}))
	defer server.Close()

	tab := browsertest.New(t)
	openSearch(tab, server.URL+"/", "bird3x")
	wantAll(t, tab, "#v-results a", "Walk 3")
	dir.Store(&after.dir)
	fill(tab, "q", "walk 4")
	wantAll(t, tab, "#v-results a", "Walk 4")
	openSearch(tab, server.URL+"/", "bird59x")
	wantAll(t, tab, "#v-results a", "Walk 59")
	wantFirst(t, tab, "#v-found", "Posts found: 1")

	write(t, list, strings.Replace(string(data), `"name":"0",`, `"name":"0","old":true,`, 1))
	openSearch(tab, server.URL+"/", "heron")
	wantTrue(t, tab, `/^Posts found: [1-5]\d · The oldest posts have not/.test(document.getElementById("v-found").textContent)`)
	tab.Click("#v-search-older")
	tab.Wait(`document.getElementById("v-found").textContent === "Posts found: 60"`)

	dir.Store(new(t.TempDir()))
	fill(tab, "q", "and")
	wantFirst(t, tab, "#v-found", "Some posts could not be searched. Try loading the page again.")
}
