package theme

import (
	"html/template"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/splice/internal/view"
)

func TestCompiledPartsMatchTheirTemplates(t *testing.T) {
	const words = "details = <a+b>\ncancelled = 'off'\n"
	compiled := load(t, Options{Dir: folder(t, map[string]string{wordsName: words})})
	changed := map[string]string{wordsName: words}
	for path := range compiledParts {
		changed[path] = string(compiled.files[path].data) + "{{/* changed */}}"
	}
	interpreted := load(t, Options{Dir: folder(t, changed)})
	for path, standIn := range compiledParts {
		if compiled.source(path) != standIn || interpreted.source(path) != changed[path] {
			t.Fatalf("%s: the two themes do not take different ways", path)
		}
	}

	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split("https://|http://|javascript:|mailto:|../|a|Z9|.-_~|?=&|#|+|,|:|%|%20| |\t|\"|'|<|>|(|\\|é|\x00|\xff|\uFFFE", "|")
	text := func() string {
		var b strings.Builder
		for range random.IntN(4) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return b.String()
	}
	coin := func() bool { return random.IntN(2) == 0 }

	var lines []view.Line
	var events []*view.Event
	for range 2000 {
		sources := []*view.Source{{Name: text(), Color: random.IntN(12)}, {Name: text()}}
		lines = append(lines, view.Line{Headline: text(), Link: text(), Day: text(), Author: text(), Lang: text(), Source: sources[0]})
		events = append(events, &view.Event{
			Anchor: text(), Title: template.HTML(text()), Description: template.HTML(text()), Location: text(), Lang: text(), Link: text(),
			Start: sampleTime, End: sampleTime.Add(time.Hour), AllDay: coin(), MultiDay: coin(), Cancelled: coin(),
			Source: sources[0], Sources: sources[:1+random.IntN(2)],
		})
	}
	for kind, file := range map[string]string{"source": "list.html", "tag": "list.html", "month": "month.html"} {
		page := samplePages(kind)[0]
		page.Lines = lines
		if page.Calendar != nil {
			page.Calendar.Weeks[0][0].Events = events
		}
		var want, got strings.Builder
		if err := interpreted.Render(&want, file, page); err != nil {
			t.Fatal(err)
		}
		if err := compiled.Render(&got, file, page); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(strings.Split(want.String(), "\n"), strings.Split(got.String(), "\n")); diff != "" {
			t.Errorf("%s (-template +compiled):\n%.2000s", kind, diff)
		}
	}
}
