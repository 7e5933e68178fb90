package sitetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/internal/test/browsertest"
)

// texts returns what a reader sees in each element that matches.
func texts(tab *browsertest.Tab, selector string) []string {
	return browsertest.Eval[[]string](tab, fmt.Sprintf(
		`[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility()).map((e) => e.textContent.replace(/\s+/g, " ").trim())`, selector))
}

func wantFirst(t *testing.T, tab *browsertest.Tab, selector string, want ...string) {
	t.Helper()
	got := texts(tab, selector)
	if diff := cmp.Diff(want, got[:min(len(got), len(want))]); diff != "" {
		t.Errorf("%s (-want +got):\n%s", selector, diff)
	}
}

func wantTrue(t *testing.T, tab *browsertest.Tab, expression string) {
	t.Helper()
	if !browsertest.Eval[bool](tab, expression) {
		t.Errorf("not true: %s", expression)
	}
}

// browse starts a browser whose console must be clear at the end of the test. Start it after the
// servers that it visits, so that they are still up when its console is read.
func browse(t *testing.T) *browsertest.Tab {
	tab := browsertest.New(t)
	tab.Zone("Europe/London")
	t.Cleanup(func() {
		for _, message := range tab.Errors() {
			t.Errorf("console: %s", message)
		}
	})
	return tab
}

func TestRiverWithoutScripts(t *testing.T) {
	t.Parallel()
	s, tab := example(t), browse(t)
	tab.DisableScripts()
	tab.Open(s.url + "index.html")
	wantFirst(t, tab, ".v-day-name", "Saturday, 14 June 2025", "Friday, 13 June 2025")
	wantFirst(t, tab, ".v-title", "Five months of the evening star", "Removing satellites with one line of statistics")
	wantFirst(t, tab, ".v-byline", "TS The Shed Observatory The shed keeper 22:40")
	wantFirst(t, tab, ".v-upcoming .v-what", "The sky this month", "Observing on the heath")
	wantTrue(t, tab, `document.querySelector(".v-title a").href === "https://shed.example.org/phases-of-venus"`)
	wantTrue(t, tab, `document.querySelector(".v-enclosure audio").src.endsWith("episode-41.mp3")`)
	wantTrue(t, tab, `getComputedStyle(document.querySelector(".v-content:lang(ar)")).direction === "rtl"`)

	tab.Click(".v-content sup a")
	wantFirst(t, tab, ":target", "He had a worse telescope and better weather. Back")
	tab.Click("a[rel=next]")
	tab.Wait(`location.pathname.endsWith("/page/2.html")`)
	wantFirst(t, tab, ".v-title", "A first look at Saturn")
}

func TestKeys(t *testing.T) {
	t.Parallel()
	s, tab := example(t), browse(t)
	tab.Open(s.url + "index.html")
	const current = `[...document.querySelectorAll(".v-post")].indexOf(document.activeElement)`
	for _, step := range []struct {
		keys string
		post int
	}{{"j", 0}, {"jj", 2}, {"k", 1}, {"jjjjjj", 7}, {"k", 6}} {
		tab.Press(step.keys)
		if got := browsertest.Eval[int](tab, current); got != step.post {
			t.Fatalf("after %q the reader is at post %d, not %d", step.keys, got, step.post)
		}
		wantTrue(t, tab, `(({top}) => top >= 0 && top < innerHeight)(document.activeElement.getBoundingClientRect())`)
	}
	tab.Press("jj")
	tab.Wait(`location.pathname.endsWith("/page/2.html")`)
	tab.Press("/")
	tab.Wait(`location.pathname.endsWith("/search.html")`)
	tab.Press("jk/")
	wantTrue(t, tab, `document.getElementById("v-query").value === "jk/"`)
}

func TestExampleCalendarIsNeverEmpty(t *testing.T) {
	for _, name := range []string{"club-nights.ics", "workshop.ics"} {
		s := buildAt(t, "2045-02-01T00:00:00Z", "[Planet]\nname = Later\n["+absolute(t, root+"/examples/planet/"+name)+"]\n")
		s.find(t, "calendar/2045-02.html", "<details")
	}
}

// lightness returns how light the page's ground and its text are, from 0 to 255.
func lightness(tab *browsertest.Tab) (ground, text int) {
	const green = `+getComputedStyle(document.body).%s.match(/\d+/g)[1]`
	return browsertest.Eval[int](tab, fmt.Sprintf(green, "backgroundColor")), browsertest.Eval[int](tab, fmt.Sprintf(green, "color"))
}

func TestEveryPageOnAPhone(t *testing.T) {
	t.Parallel()
	eachTheme(t, func(t *testing.T, s site) {
		tab := browse(t)
		tab.Resize(360, 740)
		for _, page := range s.pages(t) {
			tab.Open(s.url + page)
			if extra := browsertest.Eval[int](tab, `
				document.querySelectorAll("details").forEach((d) => { d.removeAttribute("name"); d.open = true });
				document.documentElement.scrollWidth - document.documentElement.clientWidth`); extra > 0 {
				t.Errorf("%s scrolls sideways by %d px", page, extra)
			}
			for _, dark := range []bool{true, false} {
				tab.Dark(dark)
				if ground, text := lightness(tab); dark != (ground < 64) || dark != (text > 192) {
					t.Errorf("%s, dark %t: the ground is %d and the text %d", page, dark, ground, text)
				}
			}
			// A script that got past the sanitizer either sets this, or is refused with a console error.
			if browsertest.Eval[bool](tab, `
				for (const e of document.querySelectorAll("main *")) {
					for (const type of ["mouseover", "focus", "click"]) e.dispatchEvent(new Event(type));
				}
				"ran" in window || !!document.querySelector("a[href^=javascript], main :is(script, style, form, iframe, [style])")`) {
				t.Errorf("%s holds or ran a stranger's code", page)
			}
		}
		foreign := slices.DeleteFunc(tab.Requests(), func(address string) bool {
			return strings.HasPrefix(address, s.url) || strings.HasPrefix(address, "data:")
		})
		if len(foreign) > 0 {
			t.Errorf("the pages asked for %q", foreign)
		}
		s.find(t, "posts/*.html", "The harmless part.")
	})
}

func TestPolicyStopsAScriptInThePage(t *testing.T) {
	t.Parallel()
	s, tab := example(t), browsertest.New(t)
	tab.Open(s.url + "index.html")
	wantTrue(t, tab, `
		const script = document.createElement("script");
		script.textContent = "window.ran = 1";
		document.body.append(script);
		!("ran" in window)`)
}

func TestAccessibility(t *testing.T) {
	t.Parallel()
	axe := browsertest.NeedAxe(t)
	eachTheme(t, func(t *testing.T, s site) {
		tab := browse(t)
		for _, page := range s.pages(t) {
			tab.Open(s.url + page)
			for width, dark := range map[int]bool{1280: false, 360: true} {
				tab.Resize(width, 800)
				tab.Dark(dark)
				for _, fault := range tab.Violations(axe, ".v-content > *") {
					t.Errorf("%s at %d px: %s", page, width, fault)
				}
			}
		}
	})
}
