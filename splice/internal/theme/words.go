package theme

import (
	"fmt"
	"maps"
	"slices"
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

// A wordLayer holds one folder's words.ini and its translations, by file name. Each is parsed
// when it is first needed.
type wordLayer map[string]func() []ini.Value

// readWordLayer fails if a file has a line that makes no sense. A test has seen to the built-in ones.
func readWordLayer(l layer, builtIn bool) (wordLayer, error) {
	files := wordLayer{}
	for _, name := range slices.Sorted(maps.Keys(l)) {
		if !wordsFileName.MatchString(name) {
			continue
		}
		parse := sync.OnceValue(func() *ini.File { return ini.Parse(l[name].label, l[name].data) })
		if !builtIn && len(parse().Unreadable) > 0 {
			return nil, fmt.Errorf("%s: this line is not of the form key = text", parse().Unreadable[0])
		}
		files[name] = func() (values []ini.Value) {
			for _, section := range parse().Sections {
				values = append(values, section.Values...)
			}
			return values
		}
	}
	return files, nil
}

// texts returns the words in one file, which may be missing.
func (l wordLayer) texts(name string) map[string]string {
	texts := map[string]string{}
	if values := l[name]; values != nil {
		for _, v := range values() {
			texts[v.Key] = strings.ReplaceAll(v.Text(), "\n", " ")
		}
	}
	return texts
}

// wordsFiles names the files for a locale. Each overrides those before it.
func wordsFiles(locales []string) []string {
	tag, _ := datefmt.Language(locales)
	tag = strings.ToLower(tag)
	language, _, _ := strings.Cut(tag, "-")
	return slices.Compact([]string{wordsName, "words." + language + ".ini", "words." + tag + ".ini"})
}

func newWords(layers []wordLayer, o Options) *words {
	w := &words{text: map[string]string{}, locales: o.Locales}
	for i, l := range layers {
		for _, name := range wordsFiles(o.Locales) {
			own := l.texts(name)
			if i > 0 && len(own) > 0 {
				// What was copied out with the theme and left as it was must not hide a translation.
				builtIn := layers[0].texts(name)
				maps.DeleteFunc(own, func(key, text string) bool { return text != "" && text == builtIn[key] })
			}
			maps.Copy(w.text, own)
		}
	}
	if o.DateFormat != "" {
		w.text["post"+formatSuffix], w.text["river"+formatSuffix] = o.DateFormat, o.DateFormat
	}
	if o.DayFormat != "" {
		w.text["day"+formatSuffix] = o.DayFormat
	}
	return w
}

// Language returns the tag of the theme's locale.
func (t *Theme) Language() string {
	tag, _ := datefmt.Language(t.options.Locales)
	return tag
}

// Word returns the text of a key that the default theme has.
func (t *Theme) Word(key string) string { return t.words.text[key] }

// DateFormat returns one of the default theme's formats, such as "plain" for plain_format.
func (t *Theme) DateFormat(name string) func(time.Time) string {
	return t.words.compile(t.words.text[name+formatSuffix])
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
	return w.compile(format)(t)
}

func (w *words) compile(format string) func(time.Time) string {
	compiled, ok := w.formats.Load(format)
	if !ok {
		compiled, _ = w.formats.LoadOrStore(format, datefmt.New(format, w.locales))
	}
	return compiled.(func(time.Time) string)
}
