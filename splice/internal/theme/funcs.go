package theme

import (
	"html"
	"html/template"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/splice/internal/htmltmpl"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

func (t *Theme) funcs() template.FuncMap {
	funcs := htmltmpl.Funcs()
	funcs["word"] = t.words.word
	funcs["date"] = t.words.date
	funcs["strftime"] = t.words.strftime
	funcs["time"] = t.words.timeElement
	funcs["when"] = t.words.when
	funcs["hours"] = t.Hours
	funcs["listItems"] = t.listItems
	funcs["plain"] = plain
	funcs["first"] = first
	funcs["truncate"] = truncate
	funcs["host"] = host
	funcs["years"] = years
	funcs["active"] = func(all []*view.Source) []*view.Source { return sourcesThatAre(true, all) }
	funcs["inactive"] = func(all []*view.Source) []*view.Source { return sourcesThatAre(false, all) }
	funcs["logo"] = t.logoLink
	funcs["logoGround"] = t.logoGround
	funcs["has"] = func(path string) bool { _, ok := t.files[path]; return ok }
	return funcs
}

// timeElement is date in a time element.
func (w *words) timeElement(name string, t time.Time) (template.HTML, error) {
	text, err := w.date(name, t)
	if t.IsZero() {
		return template.HTML(html.EscapeString(text)), err
	}
	return template.HTML(appendElement(nil, t, time.RFC3339, text)), err
}

// when says from when to when an event lasts, in time elements. It names days only if there are several.
func (w *words) when(e *view.Event) template.HTML {
	if e.AllDay && !e.MultiDay {
		return template.HTML(html.EscapeString(w.text["all_day"]))
	}
	return template.HTML(w.span(e, appendElement))
}

// Hours is when as text.
func (t *Theme) Hours(e *view.Event) string {
	if e.AllDay && !e.MultiDay {
		return t.words.text["all_day"]
	}
	return string(t.words.span(e, func(b []byte, _ time.Time, _, text string) []byte { return append(b, text...) }))
}

func (w *words) span(e *view.Event, write func(b []byte, t time.Time, layout, text string) []byte) []byte {
	format, layout, dash := w.text["clock_format"], time.RFC3339, "–"
	switch {
	case e.Long && e.Start.Year() != e.End.Year():
		format, layout, dash = w.text["plain_format"], time.DateOnly, " – "
	case e.AllDay:
		format, layout, dash = w.text["short_format"], time.DateOnly, " – "
	case e.MultiDay:
		format, dash = w.text["short_format"]+" "+format, " – "
	}
	b := write(make([]byte, 0, 160), e.Start, layout, w.strftime(format, e.Start))
	if e.End.After(e.Start) {
		b = write(append(b, dash...), e.End, layout, w.strftime(format, e.End))
	}
	return b
}

// Date is the function of that name, for scripts.
func (t *Theme) Date(format string, at time.Time) string {
	return t.words.strftime(t.words.text[format+formatSuffix], at)
}

func appendElement(b []byte, t time.Time, layout, text string) []byte {
	b = t.AppendFormat(append(b, `<time datetime="`...), layout)
	b = append(append(b, `">`...), html.EscapeString(text)...)
	return append(b, `</time>`...)
}

// host returns an address's host name without "www.", or else the address.
func host(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" {
		return address
	}
	return strings.TrimPrefix(u.Hostname(), "www.")
}

// years splits months into runs of the same year.
func years(months []view.Month) [][]view.Month {
	var runs [][]view.Month
	for i, m := range months {
		if i == 0 || m.Date.Year() != months[i-1].Date.Year() {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], m)
	}
	return runs
}

// sourcesThatAre returns the sources from which posts can be expected, or the others.
func sourcesThatAre(active bool, all []*view.Source) []*view.Source {
	return slices.DeleteFunc(slices.Clone(all), func(s *view.Source) bool {
		return active == slices.Contains([]string{"inactive", "gone", "retired"}, s.State)
	})
}
