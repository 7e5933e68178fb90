package config

import (
	"errors"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

var only = []string{"config.ini"}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func saved(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile("config.ini")
	must(t, err)
	return string(data)
}

func savedForms(t *testing.T) map[string]string {
	const text = "# Café\n[Planet]\nname = P ; ours\n\n# Friends\n[http://a/]\nname = A\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
	must(t, err)
	return map[string]string{
		"plain":    text,
		"CRLF":     "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"Latin-1":  strings.ReplaceAll(text, "é", "\xe9"),
		"UTF-16":   wide,
		"indented": strings.ReplaceAll(text, "name", "\tname"),
		"Pluto":    "title = P\n\n[a]\n  title = A\n  feed = http://a/\n",
	}
}

func TestEditsUndoEachOther(t *testing.T) {
	for form, text := range savedForms(t) {
		t.Run(form, func(t *testing.T) {
			inFolder(t, "config.ini", text)
			must(t, AddSource("config.ini", Subscription{Address: "http://u:p@[::1]/b?x[]=1;y#z", Name: "Żółw ; & co"}))
			hidden := []string{"http://a/1", "2 at http://ż/"}
			for _, item := range append(hidden, hidden[0]) {
				must(t, Hide("config.ini", item))
			}
			c := mustLoad(t)
			equal(t, []string{c.Planet.Name, c.Sources[0].Name, c.Sources[1].Name}, []string{"P", "A", "Żółw ; & co"})
			equal(t, c.Planet.Hide, hidden)
			if now := saved(t); form == "CRLF" && strings.Count(now, "\n") != strings.Count(now, "\r\n") {
				t.Errorf("mixed line endings in %q", now)
			}
			must(t, RemoveSource(only, c.Sources[1].Address))
			must(t, errors.Join(Unhide(only, hidden[0]), Unhide(only, hidden[1])))
			equal(t, saved(t), text)
		})
	}
}

func TestFeedTextStaysText(t *testing.T) {
	pieces := []string{"a", "é", " ", "\t", "\n", "\r", ";", "#", "%(name)s", "[", "]", "=", `"`, "'", "&", "amp;", "&#10;", `\`, "\u00a0", "\u2028", "\x00", "\xff", "filters = x"}
	random := rand.New(rand.NewPCG(1, 2))
	noise := func() string {
		var b strings.Builder
		for range 1 + random.IntN(4) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return b.String()
	}
	for _, form := range []string{"plain", "Latin-1", "Pluto"} {
		inFolder(t, "config.ini", savedForms(t)[form])
		var subs []Subscription
		for i := range 2000 {
			subs = append(subs, Subscription{Address: "http://h/" + strings.Repeat("i", i%50) + noise(), Name: noise()})
		}
		refused, err := AddSources("config.ini", subs)
		must(t, err)
		var hidden []string
		for range 40 {
			if item := noise(); Hide("config.ini", item) == nil {
				hidden = append(hidden, item)
			}
		}
		c := mustLoad(t)
		equal(t, c.Planet.Hide, unique(hidden))
		added := c.Sources[1:]
		if len(added) != len(subs)-len(refused) || len(added) < 100 || len(hidden) < 30 {
			t.Fatalf("%s: %d added, %d refused, %d hidden", form, len(added), len(refused), len(hidden))
		}
		given := map[Subscription]bool{}
		for _, sub := range subs {
			given[sub] = true
		}
		for _, s := range added {
			delete(s.Options, "title")
			if !given[Subscription{Address: s.URL, Name: s.Name}] || len(s.Options) != 1 {
				t.Fatalf("%s: read back %q with %q", form, s.URL, s.Options)
			}
		}
	}
}

func TestRefusedEditsChangeNothing(t *testing.T) {
	const text = head + "[http://u:p@a/]\n"
	inFolder(t, "config.ini", text)
	if err := AddSource("config.ini", Subscription{Address: "http://a/", Name: ""}); !errors.Is(err, ErrDuplicate) {
		t.Errorf("duplicate: %v", err)
	}
	for _, address := range []string{"", "planet", "DEFAULT", "excerpt.py", "http://b/] ; x", " http://b/"} {
		if AddSource("config.ini", Subscription{Address: address, Name: "B"}) == nil {
			t.Errorf("added %q", address)
		}
	}
	for _, err := range []error{RemoveSource(only, "Planet"), RemoveSource(only, "http://b/"), Unhide(only, "x")} {
		if !errors.Is(err, ErrNotFound) {
			t.Errorf("got %v", err)
		}
	}
	equal(t, saved(t), text)
}

func TestEditsOfHandWrittenLines(t *testing.T) {
	inFolder(t, "config.ini", head+"hide = http://h/?u=x:1 x:1 x:2 ; asked\n  x:3 x:1\n[http://a/]\n# why\nname = A\n  B\n[http://b/]\n[http://a/]",
		"more.ini", "[http://a/]\n[http://c/]")
	both := []string{"config.ini", "more.ini"}
	must(t, errors.Join(Unhide(both, "x:1"), RemoveSource(both, "http://a/"), Hide("more.ini", "x:4")))
	equal(t, saved(t), head+"hide = http://h/?u=x:1 x:2 ; asked\n  x:3\n# why\n[http://b/]\n")
	c := mustLoad(t, both...)
	equal(t, c.Planet.Hide, []string{"http://h/?u=x:1", "x:2", "x:3", "x:4"})
	equal(t, len(c.Sources), 2)
}

func TestEditKeepsModeAndLink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix modes and links")
	}
	inFolder(t, "real/c.ini", head)
	must(t, errors.Join(os.Chmod("real/c.ini", 0o640), os.Symlink("real/c.ini", "config.ini")))
	must(t, AddSource("config.ini", Subscription{Address: "http://a/", Name: "A"}))
	equal(t, saved(t), head+"\n[http://a/]\nname = A\n")
	info, err := os.Stat("real/c.ini")
	must(t, err)
	target, err := os.Readlink("config.ini")
	must(t, err)
	files, err := os.ReadDir("real")
	must(t, err)
	equal(t, []any{info.Mode(), target, len(files)}, []any{os.FileMode(0o640), "real/c.ini", 1})
}
