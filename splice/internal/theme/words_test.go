package theme

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/internal/format/ini"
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
	builtIn, want := th.wordLayers[0], []string{wordsName}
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

// A reason that was reworded in the program would go untranslated, and nothing else would fail.
func TestReasonsAreSpeltAsInTheProgram(t *testing.T) {
	var program strings.Builder
	err := filepath.WalkDir("../../..", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		data, err := os.ReadFile(name)
		program.Write(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	// These are Go's own texts, or are put together from pieces.
	indirect := strings.Fields("400 401 403 404 429 500 502 503 504 no_file new_title new_site new_language dropped_option empty list")
	for key, text := range load(t, Options{}).words.text {
		if name, ok := strings.CutPrefix(key, reasonPrefix); ok && !slices.Contains(indirect, name) {
			for _, part := range placeholder.Split(text, -1) {
				if !strings.Contains(program.String(), part) {
					t.Errorf("%s: the program does not say %q", key, part)
				}
			}
		}
	}
}

func TestReason(t *testing.T) {
	th := load(t, Options{Locales: []string{"de_AT"}, Dir: folder(t, map[string]string{
		"words.ini":    "reason_teapot = i'm a {1}\nreason_403 = keep out",
		"words.de.ini": "reason_teapot = ich bin eine {1}",
	})})
	for message, want := range map[string]string{
		"":                  "",
		"404: not found":    "404: nicht gefunden",
		"403: forbidden":    "403: keep out",
		"418: i'm a teapot": "418: ich bin eine teapot",
		"redirected to b.example.org: connection refused":            "weitergeleitet zu b.example.org: Verbindung abgelehnt",
		"moved to https://b.example.org/; no activity in 90 days":    "umgezogen nach https://b.example.org/; seit 90 Tagen keine Aktivität",
		"a duplicate of the post from Notes: {1} & more":             "ein Duplikat des Beitrags von Notes: {1} & more",
		"dropped by the option categories":                           "aussortiert durch die Option categories",
		"held back: it lists none of its earlier posts; novel: gone": "zurückgehalten: Der Feed enthält keinen seiner früheren Beiträge; novel: dauerhaft entfernt",
	} {
		if got := th.Reason(message); got != want {
			t.Errorf("%q became %q, want %q", message, got, want)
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
		"words.ini":    "\ufeffOlderr = Back\r\noriginal = On {host} or {2}\r\nmotto = Onward, {1}\r\nyear_format = %Y\r\nreason_mine = mine\r\n",
		"words.de.ini": "older = Älter {1}\nreason_mine = meins\nreason_yours = deins\nupdated = Neu am %s\nshort_format = %d. %b\n",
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
