package lives

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"time"
)

// A feed is one document. It never changes once it has been served.
type feed struct {
	title, home string
	atom        bool
	entries     []*entry
}

// An entry is a post as some feed listed it. The id, the title and the dates may be empty.
type entry struct {
	post                  *post
	id, link, title, body string
	date, updated         time.Time
	stamped               bool // the date is that of the build
}

// asideCategory is what the operator's filter drops.
const asideCategory = "aside"

func (e *entry) categories() []string {
	if e.post.aside {
		return []string{e.post.name, asideCategory}
	}
	return []string{e.post.name}
}

func (e *entry) String() string {
	date := "none"
	if !e.date.IsZero() {
		date = e.date.Format(time.DateTime)
	}
	return fmt.Sprintf("%s  id %s  link %s  date %s  title %q  text %q",
		e.post.name, cmp.Or(e.id, "none"), e.link, date, e.title, firstWords(e.body, 100))
}

func (f *feed) write(w io.Writer) {
	// field writes nothing for an empty value.
	field := func(format, value string) {
		if value != "" {
			var escaped strings.Builder
			_ = xml.EscapeText(&escaped, []byte(value)) // a Builder never fails
			fmt.Fprintf(w, format, escaped.String())
		}
	}
	if f.atom {
		f.writeAtom(w, field)
	} else {
		f.writeRSS(w, field)
	}
}

func (f *feed) writeAtom(w io.Writer, field func(format, value string)) {
	field(`<feed xmlns="http://www.w3.org/2005/Atom"><title>%s</title>`, f.title)
	field(`<id>%[1]s/</id><link href="%[1]s/"/>`, f.home)
	for _, e := range f.entries {
		field("\n"+`<entry><link href="%s"/>`, e.link)
		field(`<id>%s</id>`, e.id)
		field(`<title>%s</title>`, e.title)
		field(`<published>%s</published>`, e.date.Format(time.RFC3339))
		field(`<updated>%s</updated>`, e.updated.Format(time.RFC3339))
		for _, term := range e.categories() {
			field(`<category term="%s"/>`, term)
		}
		field(`<content type="html">%s</content>`, e.body)
		fmt.Fprint(w, `</entry>`)
	}
	fmt.Fprint(w, `</feed>`)
}

func (f *feed) writeRSS(w io.Writer, field func(format, value string)) {
	field(`<rss version="2.0"><channel><title>%s</title>`, f.title)
	field(`<link>%s/</link>`, f.home)
	for _, e := range f.entries {
		field("\n"+`<item><link>%s</link>`, e.link)
		field(`<guid isPermaLink="false">%s</guid>`, e.id)
		field(`<title>%s</title>`, e.title)
		if !e.date.IsZero() {
			field(`<pubDate>%s</pubDate>`, e.date.Format(time.RFC1123Z))
		}
		for _, term := range e.categories() {
			field(`<category>%s</category>`, term)
		}
		field(`<description>%s</description>`, e.body)
		fmt.Fprint(w, `</item>`)
	}
	fmt.Fprint(w, `</channel></rss>`)
}
