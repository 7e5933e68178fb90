package sitetest

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/browsertest"
)

func TestCalendar(t *testing.T) {
	t.Parallel()
	s, tab := example(t), browse(t)
	tab.Open(s.url + "calendar/index.html")
	wantFirst(t, tab, ".v-event .v-what", "The sky this month", "Observing on the heath", "Mirror grinding")
	wantFirst(t, tab, ".v-event .v-when", "19:00–20:30", "20:30–23:00", "18:30–21:00")
	wantTrue(t, tab, `getComputedStyle(document.querySelector(".v-cancelled .v-what")).textDecorationLine === "line-through"`)
	wantTrue(t, tab, `document.querySelector("#v-subscribe a").href === "webcal://planet.example.org/calendar.ics"`)
	wantTrue(t, tab, `document.querySelector("#v-address").value === "https://planet.example.org/calendar.ics"`)
	wantTrue(t, tab, `new URL(document.querySelector("#v-subscribe a[href*=google]").href).searchParams.get("cid") === "webcal://planet.example.org/calendar.ics"`)
	wantTrue(t, tab, `new URL(document.querySelector("#v-subscribe a[href*=outlook]").href).searchParams.get("url") === "https://planet.example.org/calendar.ics"`)
	tab.Click(".v-groups a")
	tab.Wait(`location.pathname.includes("/calendar/groups/")`)
	wantFirst(t, tab, "h1", "Club Nights")
	wantTrue(t, tab, `document.querySelector("#v-subscribe a").href.startsWith("webcal://planet.example.org/calendar/club-nights-")`)

	tab.Open(s.url + "index.html")
	tab.Click(".v-upcoming a")
	tab.Wait(`location.pathname.endsWith("/calendar/2025-06.html")`)
	wantFirst(t, tab, "details[open] .v-where", "19:00–20:30 · The village hall · Club Nights")
	wantFirst(t, tab, ".v-today .v-number", "15")

	tab.Zone("Asia/Tokyo")
	tab.Open(s.url + "calendar/index.html")
	if got := texts(tab, ".v-event .v-when")[0]; !strings.HasPrefix(got, "19:00–20:30 (") || !strings.Contains(got, "3:00") {
		t.Errorf("in Tokyo the first event is at %q", got)
	}
}

// busyTown has ten groups with an event on each day of June, which is too much for one page. It also
// has a festival, an exhibition, two walks on each day of July, and carols in December.
// It is built on a Wednesday at half past twelve.
func busyTown(t *testing.T) site {
	dir, config := t.TempDir(), "[Planet]\nname = Town\nlink = https://town.example/\ncalendar_days_ahead = 200\n"
	for group := range 10 {
		doc := "BEGIN:VCALENDAR\n"
		for day := 1; day <= 30; day++ {
			doc += fmt.Sprintf("BEGIN:VEVENT\nUID:%d-%d\nSUMMARY:Meeting %[1]d on the %[2]d.\nDTSTART:202506%02[2]dT%02[3]d0000\nDURATION:PT1H\n"+
				"LOCATION:Room %[1]d\nDESCRIPTION:All are welcome.\nEND:VEVENT\n", group, day, 10+group)
		}
		if group == 0 {
			doc += "BEGIN:VEVENT\nUID:f\nSUMMARY:Festival\nDESCRIPTION:Three days\nDTSTART:20250620\nDTEND:20250623\nEND:VEVENT\n" +
				"BEGIN:VEVENT\nUID:e\nSUMMARY:Exhibition\nDTSTART:20250501\nDTEND:20250901\nEND:VEVENT\n" +
				"BEGIN:VEVENT\nUID:c\nSUMMARY:Carols <b\nCATEGORIES:Music\nDTSTART:20251220T180000\nEND:VEVENT\n"
		}
		if group == 1 || group == 2 {
			doc += fmt.Sprintf("BEGIN:VEVENT\nUID:w\nSUMMARY:Walk %d\nCATEGORIES:Route %[1]d\nDTSTART:20250701T0%[1]d0000\nRRULE:FREQ=DAILY;COUNT=31\nEND:VEVENT\n", group)
		}
		name := filepath.Join(dir, fmt.Sprint(group, ".ics"))
		write(t, name, doc+"END:VCALENDAR\n")
		config += fmt.Sprintf("[%s]\nname = Group %d\n", name, group)
	}
	return buildAt(t, "2025-06-18T12:30:00Z", config)
}

// shown returns the texts of the visible elements that lie within two screens of the viewport's top.
func shown(tab *browsertest.Tab, selector string) []string {
	return browsertest.Eval[[]string](tab, fmt.Sprintf(`[...document.querySelectorAll(%q)].filter((e) => {
		const box = e.getBoundingClientRect();
		return e.checkVisibility() && box.top >= 0 && box.bottom <= 2 * innerHeight;
	}).map((e) => e.textContent)`, selector))
}

// follow clicks a link, and waits for its page.
func follow(tab *browsertest.Tab, selector string) {
	to := browsertest.Eval[string](tab, fmt.Sprintf(`document.querySelector(%q).href`, selector))
	tab.Click(selector)
	tab.Wait(fmt.Sprintf(`location.href === %q && !document.querySelector("[aria-busy]")`, to))
}

// waitFor returns once the elements that a selector matches have these texts, and no others.
func waitFor(tab *browsertest.Tab, selector string, want ...string) {
	tab.Wait(fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.textContent).join("|") === %q`, selector, strings.Join(want, "|")))
}

func TestBusyMonth(t *testing.T) {
	t.Parallel()
	s := busyTown(t)
	saturday := []string{"Festival"}
	for group := range 10 {
		saturday = append(saturday, fmt.Sprintf("Meeting %d on the 21.", group))
	}
	saturday = append(saturday, "Exhibition")
	const titles, pick = ".v-agenda-day .v-what", `[data-day="day-2025-06-21"] .v-pick`

	t.Run("phone without scripts", func(t *testing.T) {
		tab := browse(t)
		tab.DisableScripts()
		tab.Resize(360, 740)
		for _, taps := range [][]string{{`.v-heading a[href*="2025-06-21"]`}, {pick}, {`.v-month-links a[href$="2025-06.html"]`, pick}} {
			tab.Open(s.onDisk() + "index.html")
			for _, tap := range taps {
				wantTrue(t, tab, fmt.Sprintf(`document.querySelector(%q).getBoundingClientRect().bottom < innerHeight`, tap))
				follow(tab, tap)
			}
			if got := shown(tab, titles); !slices.Equal(got, saturday) {
				t.Errorf("after %q: %q", taps, got)
			}
		}
		wantTrue(t, tab, `document.documentElement.scrollHeight < 4 * innerHeight && document.documentElement.scrollWidth <= innerWidth`)
		tab.Click(".v-agenda-day summary")
		if got := shown(tab, ".v-content"); !slices.Equal(got, []string{"Three days"}) {
			t.Errorf("the festival's second day says %q", got)
		}
		link := browsertest.Eval[string](tab, `document.querySelector("details[open] a[download]").href`)
		if file, _ := url.PathUnescape(link); strings.Count(file, "BEGIN:VEVENT") != 1 || !strings.Contains(file, "\r\nDTSTART;VALUE=DATE:20250620\r\n") {
			t.Errorf("the festival's file is %q", file)
		}

		follow(tab, "details[open] [rel=bookmark]")
		if got := shown(tab, "main .v-what, main .v-empty"); !slices.Equal(got, []string{"Festival"}) {
			t.Errorf("the festival's lasting link shows %q", got)
		}
		follow(tab, ":target")
		wantFirst(t, tab, ":target .v-what", "Festival")

		follow(tab, "#v-to-groups")
		follow(tab, ".v-cloud a")
		waitFor(tab, titles, "Carols <b")
	})

	t.Run("desktop", func(t *testing.T) {
		tab := browse(t)
		tab.Open(s.url + "calendar/index.html")
		wantFirst(t, tab, titles, "Meeting 2 on the 18.")
		wantFirst(t, tab, ".v-pager a", "From Monday, 23 June 2025")

		tab.Open(s.url + "calendar/2025-06.html")
		const cell = `[data-day="day-2025-06-21"] .v-peek a`
		wantFirst(t, tab, cell, "Festival", "10:00 Meeting 0 on the 21.", "11:00 Meeting 1 on the 21.", "9 more")
		follow(tab, cell+".v-rest")
		waitFor(tab, titles, saturday...)

		// The month's address for a day leads on to its page.
		tab.Open(s.url + "calendar/2025-06.html#day-2025-06-21")
		waitFor(tab, titles, saturday...)
		follow(tab, `.v-heading a[href*="weeks/"]`)
		wantFirst(t, tab, "h1", "16 Jun – 22 Jun 2025")
		waitFor(tab, "#day-2025-06-21 .v-what", saturday...)

		tab.Open(s.url + "search.html?q=festival")
		tab.Click("#v-results a")
		waitFor(tab, "details[open] .v-content", "Three days")
	})

	t.Run("choice", func(t *testing.T) {
		tab := browse(t)
		tab.Resize(360, 740)
		tab.Open(s.onDisk() + "calendar/days/2025-06-21.html")
		tab.Click("#v-to-groups")
		tab.Click("[name=groups] label:nth-child(4) input")
		tab.Click("[name=groups] label:nth-child(8) input")
		tab.Click("#v-chooser button")
		waitFor(tab, titles, "Meeting 3 on the 21.", "Meeting 7 on the 21.")
		waitFor(tab, pick+" .v-count", "2")
		follow(tab, ".v-pager .v-forth")
		waitFor(tab, titles, "Meeting 3 on the 22.", "Meeting 7 on the 22.")
		sent := browsertest.Eval[string](tab, `location.search`)

		// In a month that shows one day at a time, the day and the event that the address names stay in sight.
		tab.Open(s.url + "calendar/2025-07.html#day-2025-07-09")
		walk := browsertest.Eval[string](tab, `document.querySelector(":target .v-event").id`)
		tab.Click("#v-to-groups")
		tab.Click(`input[value="route-2"]`)
		if faults := tab.Violations(browsertest.NeedAxe(t), ".v-content > *"); len(faults) > 0 {
			t.Errorf("the chooser: %q", faults)
		}
		tab.Click("#v-chooser button")
		waitFor(tab, ":target .v-what", "Walk 2")
		if got := shown(tab, titles); !slices.Equal(got, []string{"Walk 2"}) {
			t.Errorf("the chosen day shows %q", got)
		}
		tab.Open("about:blank")
		tab.Open(s.url + "calendar/2025-07.html#" + walk)
		tab.Wait(`location.search === "?categories=route-2" && document.querySelector(":target")?.checkVisibility({visibilityProperty: true})`)
		waitFor(tab, "#day-2025-07-09 .v-what", "Walk 1", "Walk 2")

		// A friend's browser remembers nothing.
		browsertest.Eval[bool](tab, `!localStorage.clear()`)
		tab.Open(s.url + "calendar/2025-06.html" + sent)
		waitFor(tab, `[data-day="day-2025-06-21"] .v-peek a`, "13:00 Meeting 3 on the 21.", "17:00 Meeting 7 on the 21.")
		tab.Open(s.url + "calendar/weeks/2025-06-16.html" + sent)
		waitFor(tab, "#day-2025-06-21 .v-what", "Meeting 3 on the 21.", "Meeting 7 on the 21.")

		tab.Open(s.url + "index.html?categories=MUSIC,unknown")
		waitFor(tab, titles, "Carols <b")
		wantFirst(t, tab, ".v-agenda-day:not(.v-free) h2", "Saturday, 20 December 2025")
		tab.Click(".v-brief")
		waitFor(tab, "details[open] .v-what", "Carols <b")
		tab.Open(s.url + "index.html?categories=music")
		tab.Click("#v-all-groups")
		tab.Wait(`location.search === "" && document.querySelectorAll(".v-event").length > 40`)
	})
}

func TestLinkToAnEventLastsWhenItIsMoved(t *testing.T) {
	t.Parallel()
	s, tab := subscribe(t, "a.ics"), browse(t)
	disk := site{dir: filepath.Join(s.dir, "output")}.onDisk()
	s.put("a.ics", "UID:1|SUMMARY:Quiz|DTSTART:20250620T190000Z")
	s.vesper()
	tab.Open(disk + "calendar/2025-06.html")
	links := browsertest.Eval[[]string](tab, `[".v-peek a", "[rel=bookmark]"].map((link) => document.querySelector(link).href)`)
	for _, c := range []struct{ event, selector, want string }{
		{"UID:1|SUMMARY:Pub quiz|DTSTART:20250815T180000Z", "#day-2025-08-15 details[open] .v-what", "Pub quiz"},
		{"UID:2|SUMMARY:Fair|DTSTART:20250901T100000Z", ".v-finder:not(:has(:target)) .v-empty", "This event is no longer in the calendar. Coming up"},
	} {
		s.put("a.ics", c.event)
		s.vesper("--force")
		for _, link := range links {
			tab.Open("about:blank")
			tab.Open(link)
			waitFor(tab, c.selector, c.want)
		}
	}
}
