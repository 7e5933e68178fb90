package theme

import (
	"html/template"
	"strconv"
	"strings"
	"sync"

	"github.com/vesper-planet/vesper/splice/internal/view"
)

// compiledParts gives what to run in place of a built-in part that the user has not changed.
// These two run for every stored post and every occurrence, and as templates they would take most of
// the time of a first build. A test holds each to the same bytes as its template.
var compiledParts = map[string]string{
	"parts/lines.html":  "{{compiledLines .}}",
	"parts/events.html": "{{compiledEvents .}}",
}

func (t *Theme) compiledFuncs() template.FuncMap {
	return template.FuncMap{"compiledLines": compiledLines, "compiledEvents": t.words.compiledEvents}
}

func compiledLines(page *view.Page) (template.HTML, error) {
	var m markup
	m.Grow(len(page.Lines) * 200)
	for i := range page.Lines {
		line := &page.Lines[i]
		m.text(`<li><span>`, line.Day, `</span> `)
		m.link(line.Link)
		m.raw(` dir="auto"`)
		m.optional(` lang="`, line.Lang, `"`)
		m.text(`>`, line.Headline, `</a>`)
		if page.Source == nil {
			m.text(` <bdi>`, line.Source.Name, `</bdi>`)
		} else {
			m.optional(` <bdi>`, line.Author, `</bdi>`)
		}
		m.raw("</li>\n")
	}
	return template.HTML(m.String()), m.err
}

func (w *words) compiledEvents(events []*view.Event) (template.HTML, error) {
	var m markup
	m.Grow(len(events) * 800)
	for _, e := range events {
		m.text(`<details name="event" id="`, e.Anchor, `" class="v-c`)
		m.raw(strconv.Itoa(e.Source.Color))
		if e.Cancelled {
			m.raw(` v-cancelled`)
		}
		m.raw("\">\n", `<summary><span class="v-when">`, string(w.when(e)), `</span> <bdi class="v-what">`, string(e.Title),
			`</bdi></summary><div class="v-card">`)
		if e.Cancelled {
			m.text(`<b class="v-flag">`, w.text["cancelled"], `</b>`)
		}
		m.raw(`<p class="v-where">`)
		m.optional(`<bdi>`, e.Location, `</bdi>`)
		for _, source := range e.Sources {
			m.text(` <bdi>`, source.Name, `</bdi>`)
		}
		m.raw(`</p>`)
		if e.Description != "" {
			m.raw(`<div class="v-content" dir="auto"`)
			m.optional(` lang="`, e.Lang, `"`)
			m.raw(`>`, string(e.Description), `</div>`)
		}
		if e.Link != "" {
			m.link(e.Link)
			m.text(`>`, w.text["details"], `</a>`)
		}
		m.raw("</div></details>\n")
	}
	return template.HTML(m.String()), m.err
}

// markup escapes as html/template does.
type markup struct {
	strings.Builder
	err error
}

var textEscaper = strings.NewReplacer("\x00", "\uFFFD", `"`, "&#34;", "&", "&amp;", "'", "&#39;", "+", "&#43;", "<", "&lt;", ">", "&gt;")

func (m *markup) raw(parts ...string) {
	for _, part := range parts {
		m.WriteString(part)
	}
}

func (m *markup) text(before, text, after string) { m.raw(before, textEscaper.Replace(text), after) }

func (m *markup) optional(before, text, after string) {
	if text != "" {
		m.text(before, text, after)
	}
}

var linkTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("link").Parse(`<a href="{{.}}">`))
})

// link starts an a element, and leaves its tag open. Any address that is out of the ordinary
// is left to html/template to judge.
func (m *markup) link(address string) {
	if isOrdinary(address) {
		m.text(`<a href="`, address, `"`)
		return
	}
	var tag strings.Builder
	if err := linkTemplate().Execute(&tag, address); err != nil {
		m.err = err
	}
	m.raw(strings.TrimSuffix(tag.String(), ">"))
}

// isOrdinary reports whether an address is HTTP(S) or relative, and needs no percent-encoding.
func isOrdinary(address string) bool {
	rest, ok := strings.CutPrefix(address, "https://")
	if !ok {
		rest = strings.TrimPrefix(address, "http://")
	}
	for _, c := range []byte(rest) {
		isAlphanumeric := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
		if !isAlphanumeric && strings.IndexByte("/.-_~?=&#+,", c) < 0 {
			return false
		}
	}
	return true
}
