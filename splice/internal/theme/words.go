package theme

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/internal/format/ini"
	"github.com/vesper-planet/vesper/splice/internal/datefmt"
)

// formatSuffix ends the key of every date format.
const formatSuffix = "_format"

// words are the theme's own text and date formats.
type words struct {
	text    map[string]string
	locales []string
	formats sync.Map // a strftime format to its func(time.Time) string
}

func readWords(layers []layer, o Options) (*words, error) {
	w := &words{text: map[string]string{}, locales: o.Locales}
	for _, l := range layers {
		f, ok := l[wordsName]
		if !ok {
			continue
		}
		parsed := ini.Parse(f.label, f.data)
		if len(parsed.Unreadable) > 0 {
			return nil, fmt.Errorf("%s: this line is not of the form key = text", parsed.Unreadable[0])
		}
		for _, section := range parsed.Sections {
			for _, v := range section.Values {
				w.text[v.Key] = strings.ReplaceAll(v.Text(), "\n", " ")
			}
		}
	}
	if o.DateFormat != "" {
		w.text["post"+formatSuffix], w.text["river"+formatSuffix] = o.DateFormat, o.DateFormat
	}
	if o.DayFormat != "" {
		w.text["day"+formatSuffix] = o.DayFormat
	}
	return w, nil
}

// word returns a key's text, with the arguments in place of {1}, {2} and so on.
func (w *words) word(key string, args ...any) (string, error) {
	text, ok := w.text[strings.ToLower(key)]
	if !ok {
		return "", fmt.Errorf("%s has no key %q", wordsName, key)
	}
	if len(args) == 0 {
		return text, nil
	}
	var pairs []string
	for i, arg := range args {
		pairs = append(pairs, "{"+strconv.Itoa(i+1)+"}", fmt.Sprint(arg))
	}
	return strings.NewReplacer(pairs...).Replace(text), nil
}

// date writes a time in one of the named formats. A zero time is the word for "undated".
func (w *words) date(name string, t time.Time) (string, error) {
	format, err := w.word(name + formatSuffix)
	if err != nil {
		return "", err
	}
	return w.strftime(format, t), nil
}

func (w *words) strftime(format string, t time.Time) string {
	if t.IsZero() {
		return w.text["undated"]
	}
	compiled, ok := w.formats.Load(format)
	if !ok {
		compiled, _ = w.formats.LoadOrStore(format, datefmt.New(format, w.locales))
	}
	return compiled.(func(time.Time) string)(t)
}
