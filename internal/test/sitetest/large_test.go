package sitetest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/internal/test/browsertest"
)

// The large planet has members who take turns to post, and the first of them post three times.
// Of each hundred, the last one's feed is missing and the one before is cut off.
const (
	members    = 800
	largePosts = 2150
)

var tongues = []struct{ language, name, title string }{
	{"en", "Field notes", "A heron at the weir"},
	{"de-AT", "Vogeltagebuch", "Zugvögel über Łódź"},
	{"en-GB", "The hide", "Counting swifts, again"},
	{"ja", "野鳥日記", "川辺のカワセミ"},
}

func memberOf(post int) int     { return post % members }
func isMissing(member int) bool { return member%100 == 99 }
func isOwl(post int) bool       { return post%9 == 0 }

func postAddress(post int) string {
	return fmt.Sprintf("https://member%d.example.org/%d", memberOf(post), post)
}

func serveMember(w http.ResponseWriter, r *http.Request) {
	member, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/"))
	if err != nil || isMissing(member) {
		http.NotFound(w, r)
		return
	}
	tongue := tongues[member%len(tongues)]
	fmt.Fprintf(w, `<rss version="2.0"><channel><title>%s %d</title><link>https://member%[2]d.example.org/</link><language>%s</language>`,
		tongue.name, member, tongue.language)
	for post := member; post < largePosts; post += members {
		tag := map[bool]string{true: "owls", false: "birds"}[isOwl(post)]
		date := time.Date(2025, time.June, 15, 9, -30*post, 0, 0, time.UTC)
		fmt.Fprintf(w, `<item><title>%s %d</title><link>%s</link><category>%s</category><pubDate>%s</pubDate><description>%[1]s.</description></item>`,
			tongue.title, post, postAddress(post), tag, date.Format(time.RFC3339))
	}
	if member%100 != 98 {
		fmt.Fprint(w, `</channel></rss>`)
	}
}

func largePlanet(t *testing.T) site {
	web := httptest.NewServer(http.HandlerFunc(serveMember))
	defer web.Close()
	var config strings.Builder
	config.WriteString(`[Planet]
name = Planet Birdwatch
description = Notes from the hides of three continents
items_per_page = 10
older_pages = 1
activity_threshold = 14
[edition:de]
name = Planet Vogelkunde
locale = de_DE
languages = de
[edition:ja]
name = 野鳥プラネット
locale = ja_JP
languages = ja
[edition:owls]
name = Owls
categories = owls
`)
	for member := range members {
		fmt.Fprintf(&config, "[%s/%d]\n", web.URL, member)
	}
	return build(t, config.String())
}

func TestLargePlanet(t *testing.T) {
	t.Parallel()
	axe := browsertest.NeedAxe(t)
	s, tab := largePlanet(t), browse(t)
	if info, err := os.Stat(filepath.Join(s.dir, "index.html")); err != nil || info.Size() >= 40_000 {
		t.Errorf("the front page: %+v, %v", info, err)
	}
	for folder, takes := range map[string]func(post int) bool{
		"":      func(int) bool { return true },
		"de/":   func(post int) bool { return post%len(tongues) == 1 },
		"ja/":   func(post int) bool { return post%len(tongues) == 3 },
		"owls/": isOwl,
	} {
		var want []string
		for post := range largePosts {
			if takes(post) && !isMissing(memberOf(post)) {
				want = append(want, postAddress(post))
			}
		}
		for _, width := range []int{360, 1280} {
			tab.Resize(width, 800)
			tab.Dark(width == 360)
			tab.Open(s.url + "search.html") // no front page, or the wait could end before the click has led anywhere
			tab.Click(fmt.Sprintf(".v-editions a[href=%q]", folder+"index.html"))
			tab.Wait(fmt.Sprintf("location.href === %q", s.url+folder+"index.html"))
			if got := readToTheEnd(t, tab, axe); !slices.Equal(got, want) {
				t.Errorf("%sindex.html at %d px leads through %d posts, and not the %d in order", folder, width, len(got), len(want))
			}
		}
	}
	findMembers(t, tab, s, axe)
	keepPlaceInSearch(t, tab, s)
}

// readToTheEnd follows "Older", and returns the posts' addresses. Axe sees the first
// page of posts and the first of titles.
func readToTheEnd(t *testing.T, tab *browsertest.Tab, axe browsertest.Axe) (posts []string) {
	type page struct {
		Address, Kind, Older string
		Posts                []string
		Overflow             int
	}
	seen := map[string]bool{}
	for range 50 {
		p := browsertest.Eval[page](tab, `({
			Address: location.href, Kind: document.querySelector(".v-post, .v-lines").tagName, Older: document.querySelector("a[rel=next]")?.href ?? "",
			Posts: [...document.querySelectorAll(".v-title a, .v-lines a")].map((a) => a.href),
			Overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth})`)
		if p.Overflow > 0 {
			t.Errorf("%s scrolls sideways by %d px", p.Address, p.Overflow)
		}
		if !seen[p.Kind] {
			seen[p.Kind] = true
			wantAccessible(t, tab, axe, ".v-lines li:nth-child(n + 4), .v-post + .v-post, .v-blogroll li:nth-child(n + 13)")
		}
		if posts = append(posts, p.Posts...); p.Older == "" {
			break
		}
		tab.Click("a[rel=next]")
		tab.Wait(fmt.Sprintf("location.href === %q", p.Older))
	}
	return posts
}

// wantAccessible leaves out what only repeats the markup before it, since axe is slow.
func wantAccessible(t *testing.T, tab *browsertest.Tab, axe browsertest.Axe, repeats string) {
	t.Helper()
	browsertest.Eval[bool](tab, fmt.Sprintf(`document.querySelectorAll(%q).forEach((e) => e.remove()); true`, repeats))
	for _, fault := range tab.Violations(axe, "") {
		t.Errorf("%s: %s", browsertest.Eval[string](tab, "location.href"), fault)
	}
}

func findMembers(t *testing.T, tab *browsertest.Tab, s site, axe browsertest.Axe) {
	tab.Open(s.url + "index.html")
	if roll := texts(tab, ".v-blogroll bdi"); len(roll) != 30 || !slices.Contains(roll, "Vogeltagebuch 29") || slices.Contains(roll, "The hide 30") {
		t.Errorf("the blogroll is %q", roll)
	}
	wantFirst(t, tab, ".v-blogroll + .v-more", "All sources (800)")

	// Those who have not posted in 14 days, from member 671 on, are inactive.
	tab.Open(s.url + "sources/index.html")
	tab.Click("#v-query")
	tab.Press("vogeltagebuch member77")
	wantFirst(t, tab, "#v-found", "Sources found: 3")
	wantFirst(t, tab, ".v-dormant .v-sources h2", "Vogeltagebuch 773", "Vogeltagebuch 777")
	wantAccessible(t, tab, axe, "li[hidden]")

	tab.Open(s.url + "status.html")
	wantFirst(t, tab, ".v-totals li", "800 Sources", "8 Failing", "6 Partly read", "127 Inactive", "659 OK")
	wantAccessible(t, tab, axe, "tbody tr:nth-child(n + 11)")

	// k goes back from a list to the last post of the river.
	tab.Open(s.url + "page/older.html")
	tab.Press("jk")
	tab.Wait(`location.href.endsWith("/page/2.html")`)
	wantFirst(t, tab, ":focus .v-title", "川辺のカワセミ 19")
	wantTrue(t, tab, `(({top}) => top >= 0 && top < innerHeight)(document.activeElement.getBoundingClientRect())`)
}

func keepPlaceInSearch(t *testing.T, tab *browsertest.Tab, s site) {
	const all = `document.getElementById("v-found").textContent === "Posts found: 538" && ` + searched
	tab.Open(s.url + "search.html")
	tab.Press(`"lodz", „ZUGVOGEL“`)
	tab.Wait(all)
	for range 2 {
		tab.Click("#v-show-more")
		tab.Wait(searched)
	}
	top := browsertest.Eval[int](tab, `document.querySelector("#v-results li:nth-child(30)").scrollIntoView(); Math.round(scrollY)`)
	// A page that listens for unload is not kept in memory, and so has to find its place again.
	wantTrue(t, tab, `addEventListener("unload", () => {}); document.querySelector("#v-results li:nth-child(32) a").href = "status.html?q=x"; true`)
	tab.Click("#v-results li:nth-child(32) a")
	tab.Wait(`location.pathname.endsWith("/status.html")`)
	tab.Leave(`history.back()`)
	tab.Wait(all)
	wantTrue(t, tab, fmt.Sprintf(`document.querySelectorAll("#v-results li").length === 50 && Math.abs(scrollY - %d) < 2`, top))

	tab.Open(s.url + "search.html?q=%23owls+heron")
	tab.Wait(searched)
	wantFirst(t, tab, "#v-results li", "A heron at the weir 0 15 Jun 2025 · Field notes 0 A heron at the weir.")
}
