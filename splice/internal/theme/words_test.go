package theme

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/internal/format/ini"
	"github.com/vesper-planet/vesper/internal/problem"
)

var shipped = strings.Fields("de es fr it ja pt ru zh")

func placeholdersOf(texts map[string]string) map[string][]string {
	found := map[string][]string{}
	for key, text := range texts {
		found[key] = slices.Sorted(slices.Values(placeholder.FindAllString(text, -1)))
	}
	return found
}

func TestEveryLanguageHasEveryKey(t *testing.T) {
	th := load(t, Options{})
	builtIn, want := th.wordLayers[0], []string{wordsName, "words.en-us.ini"}
	for _, language := range shipped {
		name := "words." + language + ".ini"
		want = append(want, name)
		if diff := cmp.Diff(placeholdersOf(builtIn.texts(wordsName)), placeholdersOf(builtIn.texts(name))); diff != "" {
			t.Errorf("the keys and placeholders of %s (-English +%s):\n%s", name, language, diff)
		}
	}
	if got := slices.Sorted(maps.Keys(builtIn)); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("the theme has %v", got)
	}
	for name := range builtIn {
		if bad := ini.Parse(name, th.files[name].data).Unreadable; len(bad) > 0 {
			t.Errorf("%s cannot be read", bad[0])
		}
	}
}

// A code without words would go untranslated, and nothing else would fail.
func TestEveryCodeHasItsWords(t *testing.T) {
	call := regexp.MustCompile(`problem\.(?:New|Errorf)\("(\w+)", "(?:%w: )?(.*?)(?:: %w)?"`)
	verb := regexp.MustCompile(`%[\d.]*[a-z]`)
	words, used := load(t, Options{}).words.text, map[string]bool{"reason_filter": true, "reason_no_file": true}
	err := filepath.WalkDir("../../..", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		data, err := os.ReadFile(name)
		for _, m := range call.FindAllStringSubmatch(string(data), -1) {
			key := reasonPrefix + m[1]
			if used[key] = true; placeholder.ReplaceAllString(words[key], "_") != verb.ReplaceAllString(m[2], "_") {
				t.Errorf("%s says %q, and %s is %q", name, m[2], key, words[key])
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for key := range words {
		if strings.HasPrefix(key, reasonPrefix) && !used[key] && !httpReason.MatchString(key) {
			t.Errorf("no problem has the code of %s", key)
		}
	}
}

func TestReason(t *testing.T) {
	th := load(t, Options{Locales: []string{"de_AT"}, Dir: folder(t, map[string]string{
		"words.ini":    "reason_403 = keep out",
		"words.de.ini": "reason_418 = ich bin eine Teekanne",
	})})
	refused := problem.Errorf("refused", "reworded in the program")
	for want, p := range map[string]problem.Problem{
		"":                      nil,
		"keep out":              problem.New("403", "forbidden"),
		"ich bin eine Teekanne": problem.New("418", "i'm a teapot"),
		"connection refused":    problem.Plain("connection refused"),
		"of a later version":    problem.New("unknown", "of a later version"),
		"weitergeleitet zu b.example.org: Verbindung abgelehnt": problem.Of(problem.Errorf("redirected", "redirected to %s: %w", "b.example.org", refused)),
		"ein Duplikat des Beitrags von A: {1}; gone; seit 90 Tagen keine Aktivität": problem.New("duplicate", "%s", "A: {1}; gone").
			And(problem.New("inactive", "%d", 90)),
	} {
		if got := th.Reason(p); got != want {
			t.Errorf("%q became %q, want %q", p, got, want)
		}
	}
}

func TestWhichWordsWin(t *testing.T) {
	copied := filepath.Join(t.TempDir(), "copy")
	if err := Copy("default", copied); err != nil {
		t.Fatal(err)
	}
	own := folder(t, map[string]string{
		"words.ini":       "older = Back\nnewer = Newer\nfeed = Stream",
		"Words.PT.ini":    "feed = Canal\nsearch = Procurar",
		"words.pt_BR.ini": "search = Buscar",
		"words.nl.ini":    "newer = Nieuwer",
	})
	for _, c := range []struct{ dir, locale, want string }{
		{"", "", "Older Newer Feed Search"},
		{"", "de_DE", "Älter Neuer Feed Suche"},
		{"", "zh_TW", "较早 较新 订阅源 搜索"},
		{"", "fi_FI", "Older Newer Feed Search"},
		{copied, "de_DE", "Älter Neuer Feed Suche"},
		{own, "pt_PT", "Back Mais recentes Canal Procurar"},
		{own, "pt_BR", "Back Mais recentes Canal Buscar"},
		{own, "nl", "Back Nieuwer Stream Search"},
	} {
		th := load(t, Options{Dir: c.dir, Locales: []string{"ja"}}).In([]string{c.locale})
		if got := strings.Join([]string{th.Word("older"), th.Word("newer"), th.Word("feed"), th.Word("search")}, " "); got != c.want {
			t.Errorf("%q in %s: got %q, want %q", c.locale, c.dir, got, c.want)
		}
	}
	if warnings := load(t, Options{Dir: copied}).Warnings(); len(warnings) > 0 {
		t.Errorf("a copy of the theme gives %q", warnings)
	}
}

func TestWarningsAboutWords(t *testing.T) {
	dir := folder(t, map[string]string{
		"words.ini":    "\ufeffOlderr = Back\r\noriginal = On {host} or {2}\r\nmotto = Onward, {1}\r\nyear_format = %Y\r\n",
		"words.de.ini": "older = Älter {1}\nreason_418 = meins\nreason_yours = deins\nupdated = Neu am %s\nshort_format = %d. %b\n",
		"words.fr.ini": "older = \"Avant\"\nnewer = Après # vu\nsearch = \"Où\" ou \"quoi\" #1\n",
		"about.html":   `{{word "Motto" 1}} {{date "year" .Now}}`,
	})
	var got []string
	for _, warning := range load(t, Options{Dir: dir}).Warnings() {
		got = append(got, strings.TrimPrefix(warning, dir+string(filepath.Separator)))
	}
	if diff := cmp.Diff([]string{
		"words.de.ini:1: older: unknown placeholder {1}, which will show as it is",
		"words.de.ini:3: unknown key reason_yours, which no template uses",
		"words.de.ini:4: updated: unknown placeholder %s, which will show as it is",
		"words.fr.ini:1: older: quotes and # are part of the text, and will show\nhint: write the text without quotes, and start a comment with ;",
		"words.fr.ini:2: newer: quotes and # are part of the text, and will show\nhint: write the text without quotes, and start a comment with ;",
		"words.ini:1: unknown key olderr, which no template uses\nhint: did you mean older?",
		"words.ini:2: original: unknown placeholder {host}, which will show as it is",
		"words.ini:2: original: unknown placeholder {2}, which will show as it is",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestUnknownKeyIsNamedOnce(t *testing.T) {
	dir := folder(t, map[string]string{"words.ini": "farewell = Bye", "words.de.ini": "farewell = Ade", "words.fr.ini": "farewell = Adieu"})
	want := []string{filepath.Join(dir, "words.de.ini") + ":1: unknown key farewell, which no template uses\n" +
		"hint: 3 files of words have it; delete those that you have not changed, and the built-in ones are used"}
	if diff := cmp.Diff(want, load(t, Options{Dir: dir}).Warnings()); diff != "" {
		t.Error(diff)
	}
}

func TestAmericanDates(t *testing.T) {
	evening := time.Date(2026, 3, 25, 19, 5, 0, 0, time.UTC)
	own := folder(t, map[string]string{"words.ini": "clock_format = %H.%M"})
	for _, c := range []struct{ dir, locale, want string }{
		{"", "en_US", "Wednesday, March 25, 2026 7:05 PM"},
		{own, "en_US", "Wednesday, March 25, 2026 19.05"},
		{"", "en_GB", "Wednesday, 25 March 2026 19:05"},
		{"", "", "Wednesday, 25 March 2026 19:05"},
	} {
		th := load(t, Options{Dir: c.dir, Locales: []string{c.locale}})
		if got := th.DateFormat("day")(evening) + " " + th.DateFormat("clock")(evening); got != c.want {
			t.Errorf("%q: got %q, want %q", c.locale, got, c.want)
		}
	}
}
