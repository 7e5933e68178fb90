package faulttest

import (
	"fmt"
	"html"
	"strings"
	"time"
)

// start is when the tests' planets first run: two days before a year ends.
var start = time.Date(2025, 12, 30, 12, 0, 0, 0, time.UTC)

const day = 24 * time.Hour

// A post is an entry of a feed, or an event of a calendar.
type post struct {
	id       int
	revision int
	date     time.Time // zero for none
	tags     []string
	body     string
	deleted  bool
	weekly   bool
}

func (p post) link() string { return fmt.Sprintf("https://blog.example.org/%d/", p.id) }

func atomFeed(title string, posts ...post) string {
	var b strings.Builder
	fmt.Fprintf(&b, `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0"><title>%s</title>`, title)
	for _, p := range posts {
		if p.deleted {
			fmt.Fprintf(&b, `<at:deleted-entry ref=%q when="2025-12-30T12:00:00Z"/>`, p.link())
			continue
		}
		fmt.Fprintf(&b, `<entry><id>%s</id><link href=%[1]q/><title>Post %d.%d</title>`, p.link(), p.id, p.revision/2)
		if !p.date.IsZero() {
			fmt.Fprintf(&b, `<published>%s</published>`, p.date.Format(time.RFC3339))
		}
		for _, tag := range p.tags {
			fmt.Fprintf(&b, `<category term=%q/>`, tag)
		}
		fmt.Fprintf(&b, `<content type="html">&lt;p>Revision %d.&lt;/p>%s</content></entry>`, p.revision, html.EscapeString(p.body))
	}
	return b.String() + "</feed>"
}

func calendar(title string, events ...post) string {
	var b strings.Builder
	fmt.Fprintf(&b, "BEGIN:VCALENDAR\nVERSION:2.0\nX-WR-CALNAME:%s\n", title)
	for _, e := range events {
		if e.deleted || e.date.IsZero() {
			continue
		}
		fmt.Fprintf(&b, "BEGIN:VEVENT\nUID:%d@example.org\nURL:%s\nSUMMARY:Meeting %[1]d.%[3]d\nDESCRIPTION:Revision %d.\n", e.id, e.link(), e.revision/2, e.revision)
		fmt.Fprintf(&b, "DTSTART:%s\nDURATION:PT2H\n", e.date.Format("20060102T150405Z"))
		if len(e.tags) > 0 {
			fmt.Fprintf(&b, "CATEGORIES:%s\n", strings.Join(e.tags, ","))
		}
		if e.weekly {
			b.WriteString("RRULE:FREQ=WEEKLY;COUNT=4\n")
		}
		b.WriteString("END:VEVENT\n")
	}
	return b.String() + "END:VCALENDAR\n"
}
