package page

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// eventWords are what sites call their page of events, in its address or its title.
var eventWords = []string{
	"events", "calendar", "whats-on", "what-s-on", "diary", "fixtures", "agenda", "programme", "programm",
	"termine", "kalender", "veranstaltungen", "spielplan", "calendrier", "evenements", "événements", "evenementen",
	"calendario", "calendário", "eventos", "eventi", "evenemang", "kalendarz", "wydarzenia", "афиша", "события", "イベント",
}

// maxCalendars bounds a page that has a file for each of its events.
const maxCalendars = 10

// calendarAddress returns the address of the calendar that a link or a frame stands for, or "".
func calendarAddress(ref string) string {
	if !containsAny(ref, []string{"cal", "ics"}) {
		return ""
	}
	u, err := url.Parse(ref)
	if err != nil {
		return ""
	}
	path, query := strings.ToLower(strings.TrimSuffix(u.Path, "/")), u.Query()
	switch {
	case strings.HasSuffix(u.Host, ".google.com") && path == "/calendar/embed" && strings.Contains(query.Get("src"), "@"):
		return "https://calendar.google.com/calendar/ical/" + url.QueryEscape(query.Get("src")) + "/public/basic.ics"
	case strings.HasPrefix(u.Scheme, "webcal"), query.Has("ical"),
		strings.HasSuffix(path, ".ics"), strings.HasSuffix(path, "/ics"), strings.HasSuffix(path, "/ical"):
		return ref
	}
	return ""
}

// addCalendars adds the calendars that the body links to, and chooses the page's own.
func (p *Page) addCalendars(refs []string, address, base string) {
	named := len(p.Calendars)
	var subscription string
	for _, ref := range refs {
		href := resolve(ref, base)
		if strings.HasPrefix(href, "webcal") {
			subscription = cmp.Or(subscription, href)
		}
		if href != "" && len(p.Calendars) < maxCalendars && !slices.Contains(p.Calendars, href) {
			p.Calendars = append(p.Calendars, href)
		}
	}
	listed := len(p.Events.Entries) > 0
	switch {
	// WordPress names its calendar on every page, and a front page is about the posts.
	case !isEventsPage(address, p.Title) && (!listed || len(p.Feeds) > 0):
	case named > 0:
		p.Calendar = p.Calendars[0]
	case subscription != "":
		p.Calendar = subscription
	case len(p.Calendars) == 1 && !listed: // of several, each is likely to be one event's
		p.Calendar = p.Calendars[0]
	}
}

func isEventsPage(address, title string) bool {
	names := []string{title}
	if u, err := url.Parse(address); err == nil {
		names = append(names, u.Path)
	}
	return slices.ContainsFunc(names, func(name string) bool {
		words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
		joined := "-" + strings.Join(words, "-") + "-"
		return slices.ContainsFunc(eventWords, func(word string) bool { return strings.Contains(joined, "-"+word+"-") })
	})
}
