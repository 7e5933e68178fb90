//go:build linux

package main

import (
	"fmt"
	"html"
	"math"
	"math/rand/v2"
	"strings"
	"time"
)

// now is the clock of every run. Post 0 of each blog is shortly before it, less a day for new ones.
var now = time.Date(2025, 6, 15, 12, 0, 0, 0, time.UTC)

var vocabulary = func() []string {
	r := rand.New(rand.NewPCG(1, 1))
	words := make([]string, 5000)
	for i := range words {
		for range 1 + r.IntN(2) + min(i/100, 1) {
			words[i] += string("bcdfghlmnprstvw"[r.IntN(15)]) + []string{"a", "e", "i", "o", "u", "ea", "on", "er", "is", "é"}[r.IntN(10)]
		}
	}
	return words
}()

// A writer makes up text, the same for the same seed.
type writer struct{ *rand.Rand }

func newWriter(a, b int) writer { return writer{rand.New(rand.NewPCG(uint64(a), uint64(b)))} }

// common picks one of the first n words, each about as often as Zipf's law says.
func (w writer) common(n int) string { return vocabulary[int(math.Pow(float64(n), w.Float64()))-1] }

func (w writer) words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = w.common(len(vocabulary))
	}
	return strings.Join(words, " ")
}

// body returns about size bytes of a technical post, with a tag for every 110 bytes or so.
func (w writer) body(size int) string {
	var b strings.Builder
	for b.Len() < size {
		switch w.IntN(12) {
		case 0:
			fmt.Fprintf(&b, "<h2>%s</h2>\n<p>%s.</p>\n", w.words(4), w.words(60))
		case 1:
			fmt.Fprintf(&b, "<pre><code class=\"language-go\">if %s &lt; 3 &amp;&amp; ok {\n\t%s()\n}\n// %s</code></pre>\n", w.words(1), w.words(1), w.words(30))
		case 2:
			fmt.Fprintf(&b, "<p><img src=\"/images/%d.png\" alt=\"%s\" width=\"640\" height=\"400\"> %s</p>\n", w.IntN(1e6), w.words(4), w.words(30))
		case 3:
			fmt.Fprintf(&b, "<ul><li>%s</li><li>%s</li></ul>\n", w.words(30), w.words(30))
		case 4, 5, 6:
			fmt.Fprintf(&b, "<p>%s <em>%s</em> %s.</p>\n", w.words(45), w.words(2), w.words(45))
		default:
			fmt.Fprintf(&b, "<p>%s <a href=\"https://%s.example.org/%d/\">%s</a> %s.</p>\n", w.words(45), vocabulary[w.IntN(900)][:1], w.IntN(1e6), w.words(3), w.words(40))
		}
	}
	return b.String()
}

func postLink(id, n int) string {
	return fmt.Sprintf("https://blog%d.example.org/posts/%d/", id, n+100_000)
}

// blog returns a feed of count posts, from the post numbered newest downwards. Two blogs in
// three use RSS. Posts numbered above 0 are from the last day.
func blog(id, newest, count int) []byte {
	site, about := fmt.Sprintf("https://blog%d.example.org", id), newWriter(id, math.MaxInt32)
	name, author, pace := about.words(3), about.words(2), time.Duration(48+about.IntN(240))*time.Hour
	rss := id%3 != 0
	var b []byte
	if rss {
		b = fmt.Appendf(b, `<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>
<title>%s</title><link>%s/</link><description>%s</description><language>en</language>`, name, site, about.words(8))
	} else {
		b = fmt.Appendf(b, `<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom"><title>%s</title><link href="%s/"/><id>%[2]s/</id><updated>%s</updated>`, name, site, now.Format(time.RFC3339))
	}
	for n := newest; n > newest-count; n-- {
		w := newWriter(id, n)
		date := now.Add(-24*time.Hour + time.Duration(n)*pace - time.Duration(w.Int64N(int64(pace))))
		if n > 0 {
			date = now.Add(-24*time.Hour + time.Duration(n)*time.Hour + time.Duration(id)*time.Second)
		}
		title, link, body := w.words(6), postLink(id, n), w.body(1900+w.IntN(3700))
		if rss {
			b = fmt.Appendf(b, "\n<item><title>%s</title><link>%s</link><guid>%[2]s</guid><pubDate>%s</pubDate><dc:creator>%s</dc:creator>"+
				"<category>%s</category><category>%s</category>\n<content:encoded><![CDATA[%s]]></content:encoded></item>",
				title, link, date.Format(time.RFC1123Z), author, w.common(500), w.common(500), body)
		} else {
			b = fmt.Appendf(b, "\n<entry><title>%s</title><link href=\"%s\"/><id>%[2]s</id><published>%s</published><updated>%[3]s</updated><author><name>%s</name></author>"+
				"<category term=\"%s\"/><category term=\"%s\"/>\n<content type=\"html\">%s</content></entry>",
				title, link, date.Format(time.RFC3339), author, w.common(500), w.common(500), html.EscapeString(body))
		}
	}
	if rss {
		return append(b, "\n</channel></rss>\n"...)
	}
	return append(b, "\n</feed>\n"...)
}

// calendar returns count events from the last year and the next. Every tenth recurs, weekly or monthly, without end.
func calendar(id, count int) []byte {
	b := fmt.Appendf(nil, "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:bench\r\nX-WR-CALNAME:%s\r\n", newWriter(id, -1).words(3))
	for n := range count {
		w := newWriter(id, n)
		start := time.Date(now.Year(), now.Month(), w.IntN(730)-365, 9+w.IntN(11), 0, 0, 0, time.UTC)
		b = fmt.Appendf(b, "BEGIN:VEVENT\r\nUID:%d-%d@example.org\r\nDTSTAMP:20250101T000000Z\r\nDTSTART;TZID=Europe/Berlin:%s\r\nDURATION:PT2H\r\n"+
			"SUMMARY:%s\r\nLOCATION:%s\r\nURL:https://group%[1]d.example.org/events/%[2]d\r\nDESCRIPTION:%[6]s\r\n",
			id, n, start.Format("20060102T150405"), w.words(5), w.words(3), w.words(50))
		if n%10 == 0 {
			b = fmt.Appendf(b, "RRULE:FREQ=%s\r\n", []string{"WEEKLY", "MONTHLY"}[n/10%2])
		}
		b = append(b, "END:VEVENT\r\n"...)
	}
	return append(b, "END:VCALENDAR\r\n"...)
}

// record returns a VOResource record of about 4 KB.
func record(id int) []byte {
	w := newWriter(id, -2)
	b := fmt.Appendf(nil, `<?xml version="1.0" encoding="UTF-8"?>
<ri:Resource xmlns:ri="http://www.ivoa.net/xml/RegistryInterface/v1.0" xmlns:vs="http://www.ivoa.net/xml/VODataService/v1.1"
 xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:type="vs:CatalogService" status="active" created="%s" updated="%[1]s">
<title>%s</title><identifier>ivo://archive.example/%d</identifier>
<curation><publisher>Example Archive</publisher><creator><name>%s</name></creator></curation>
<content><subject>%s</subject><description>%s</description><referenceURL>https://archive.example.org/%[3]d</referenceURL></content>
<capability standardID="ivo://ivoa.net/std/ConeSearch"><interface><accessURL use="base">https://archive.example.org/cone/%[3]d?</accessURL></interface></capability>
<tableset><schema><name>main</name><table><name>t</name>`,
		now.Add(-time.Duration(id)*3*time.Hour).Format(time.RFC3339), w.words(6), id, w.words(2), w.common(500), w.words(120))
	for range 18 {
		b = fmt.Appendf(b, "\n<column><name>%s</name><description>%s</description><unit>deg</unit></column>", w.words(1), w.words(8))
	}
	return append(b, "</table></schema></tableset></ri:Resource>\n"...)
}
