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
	wantTrue(t, tab, `document.querySelector(".v-legend a").href.startsWith("webcal://planet.example.org/calendar/club-nights-")`)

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

// busyTown has ten groups with an event on each day of June, a festival and an exhibition.
// It is built on a Wednesday at half past twelve.
func busyTown(t *testing.T) site {
	dir, config := t.TempDir(), "[Planet]\nname = Town\nlink = https://town.example/\n"
	for group := range 10 {
		doc := "BEGIN:VCALENDAR\n"
		for day := 1; day <= 30; day++ {
			doc += fmt.Sprintf("BEGIN:VEVENT\nUID:%d-%d\nSUMMARY:Meeting %[1]d on the %[2]d.\nDTSTART:202506%02[2]dT%02[3]d0000\nDURATION:PT1H\n"+
				"LOCATION:Room %[1]d\nDESCRIPTION:All are welcome.\nEND:VEVENT\n", group, day, 10+group)
		}
		if group == 0 {
			doc += "BEGIN:VEVENT\nUID:f\nSUMMARY:Festival\nDESCRIPTION:Three days\nDTSTART:20250620\nDTEND:20250623\nEND:VEVENT\n" +
				"BEGIN:VEVENT\nUID:e\nSUMMARY:Exhibition\nDTSTART:20250501\nDTEND:20250901\nEND:VEVENT\n"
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

func TestBusyMonth(t *testing.T) {
	t.Parallel()
	s := busyTown(t)
	saturday := []string{"Festival"}
	for group := range 10 {
		saturday = append(saturday, fmt.Sprintf("Meeting %d on the 21.", group))
	}
	const titles = ".v-agenda-day:target .v-what"

	t.Run("phone without scripts", func(t *testing.T) {
		tab := browse(t)
		tab.DisableScripts()
		tab.Resize(360, 740)
		for _, taps := range [][]string{
			{`.v-heading a[href$="day-2025-06-21"]`},
			{`.v-pick[href$="day-2025-06-21"]`},
			{`.v-month-links a[href$="2025-06.html"]`, `.v-pick[href="#day-2025-06-21"]`},
		} {
			tab.Open(s.url + "index.html")
			for _, tap := range taps {
				wantTrue(t, tab, fmt.Sprintf(`document.querySelector(%q).getBoundingClientRect().bottom < innerHeight`, tap))
				to := browsertest.Eval[string](tab, fmt.Sprintf(`document.querySelector(%q).href`, tap))
				tab.Click(tap)
				tab.Wait(fmt.Sprintf(`location.href === %q`, to))
			}
			if got := shown(tab, titles); !slices.Equal(got, saturday) {
				t.Errorf("after %q: %q", taps, got)
			}
		}
		wantTrue(t, tab, `document.documentElement.scrollHeight < 4 * innerHeight && document.documentElement.scrollWidth <= innerWidth`)
		tab.Click(".v-agenda-day:target summary")
		if got := shown(tab, ".v-content"); !slices.Equal(got, []string{"Three days"}) {
			t.Errorf("the festival's second day says %q", got)
		}
		link := browsertest.Eval[string](tab, `document.querySelector("details[open] a[download]").href`)
		if file, _ := url.PathUnescape(link); strings.Count(file, "BEGIN:VEVENT") != 1 || !strings.Contains(file, "\r\nDTSTART;VALUE=DATE:20250620\r\n") {
			t.Errorf("the festival's file is %q", file)
		}
	})

	t.Run("desktop", func(t *testing.T) {
		tab := browse(t)
		tab.Open(s.url + "calendar/index.html")
		wantFirst(t, tab, ".v-event .v-what", "Exhibition", "Meeting 2 on the 18.")
		wantFirst(t, tab, ".v-agenda-day:last-of-type .v-event:last-of-type .v-what", "Meeting 9 on the 23.")
		wantFirst(t, tab, ".v-pager a", "From Tuesday, 24 June 2025")

		tab.Open(s.url + "calendar/2025-06.html")
		const cell = `.v-cell:has([href="#day-2025-06-21"]) .v-peek a`
		wantFirst(t, tab, cell, "Festival", "10:00 Meeting 0 on the 21.", "11:00 Meeting 1 on the 21.", "8 more")
		wantTrue(t, tab, `[...document.querySelectorAll(".v-what")].filter((e) => e.textContent === "Exhibition").length === 1`)
		tab.Click(cell + ".v-rest")
		if got := shown(tab, titles); !slices.Equal(got, saturday) {
			t.Errorf("behind 8 more: %q", got)
		}

		tab.Click(".v-legend li:nth-child(4) input")
		tab.Click(".v-legend li:nth-child(8) input")
		wantFirst(t, tab, cell, "13:00 Meeting 3 on the 21.", "17:00 Meeting 7 on the 21.")
		tab.Open(s.url + "calendar/index.html")
		wantFirst(t, tab, ".v-event:not([hidden]) .v-what", "Meeting 3 on the 18.", "Meeting 7 on the 18.")
		tab.Click("#v-all-groups")
		wantTrue(t, tab, `!document.querySelector(".v-event[hidden]")`)

		tab.Open(s.url + "search.html?q=festival")
		tab.Click("#v-results a")
		tab.Wait(`location.pathname.endsWith("/calendar/2025-06.html")`)
		wantFirst(t, tab, "details[open] .v-content", "Three days")
	})
}
