package theme

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/splice/internal/view"
	"github.com/vesper-planet/vesper/themes"
)

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := create(filepath.Join(dir, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func load(t testing.TB, o Options) *Theme {
	t.Helper()
	th, err := Load(o)
	if err != nil {
		t.Fatal(err)
	}
	return th
}

func render(t *testing.T, th *Theme, file, kind string) string {
	t.Helper()
	var b strings.Builder
	if err := th.Render(&b, file, samplePages(kind)[0]); err != nil {
		t.Error(err)
	}
	return b.String()
}

func wantIn(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func TestBuiltInThemesKeepTheirRules(t *testing.T) {
	inline := regexp.MustCompile(`<style|\sstyle=|\son\w+=|<script>|[^>]</script|ZgotmplZ`)
	classes := regexp.MustCompile(`class="([^"]*)"`)
	for _, name := range themes.Names() {
		th := load(t, Options{Name: name})
		for _, err := range th.Check() {
			t.Error(err)
		}
		for file, kinds := range pageKinds {
			for _, kind := range kinds {
				page := render(t, th, file, kind)
				if kind != "embed" && kind != "digest" {
					wantIn(t, page, `http-equiv="Content-Security-Policy"`)
				}
				if found := inline.FindString(page); found != "" {
					t.Errorf("%s %s has %q", name, kind, found)
				}
				for _, match := range classes.FindAllStringSubmatch(page, -1) {
					if slices.ContainsFunc(strings.Fields(match[1]), func(c string) bool { return !strings.HasPrefix(c, "v-") }) {
						t.Errorf("%s %s has %s, which a post could use too", name, kind, match[0])
					}
				}
			}
		}
		wantIn(t, render(t, th, "post.html", "post"), `<link rel="xmpp.feed" href="xmpp:example.org?;node=b">`)
		wantIn(t, render(t, th, "index.html", "river"), "the original at pubsub.example.org", "has not arrived yet")
	}
}

// frameOnly knows what follows from the config. A page that asks it for anything about the whole site fails.
type frameOnly struct{ view.Site }

func (frameOnly) Menu() []view.MenuLink  { return nil }
func (frameOnly) Address() string        { return "" }
func (frameOnly) Absolute(string) string { return "" }

func TestNumerousPagesAskNothingOfTheSite(t *testing.T) {
	th := load(t, Options{})
	for _, file := range []string{"post.html", "list.html", "month.html"} {
		for _, kind := range pageKinds[file] {
			page := samplePages(kind)[0]
			page.Site = frameOnly{}
			if err := th.Render(io.Discard, file, page); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestFolderOverridesFileByFile(t *testing.T) {
	th := load(t, Options{Name: "compact", Locales: []string{"de"}, Dir: folder(t, map[string]string{
		"Parts/Footer.html": "\ufeff<footer>{{word \"motto\" 1 \"<two>\"}}\r\n{{.Planet.Options.unset}}.</footer>",
		"WORDS.ini":         "\ufeffOlder = Älter\r\nmotto = {2} {1}\r\n[dates]\r\nday_format = %A %-d.\r\n",
		"about.html":        `{{template "layout" .}}{{define "main"}}About {{len .Days}} days{{end}}`,
		"assets/custom.css": "p {}",
	})})
	river := render(t, th, "index.html", "river")
	wantIn(t, river, "<footer>&lt;two&gt; 1\n.</footer>", "Älter", "Neuer", "Montag 2.", "v-brief", "../assets/custom.css")
	if strings.Contains(river, "\ufeff") || strings.Contains(river, "About") {
		t.Errorf("the river has a byte order mark, or another page's definition:\n%s", river)
	}
	wantIn(t, render(t, th, "about.html", "river"), "About 2 days")
	if diff := cmp.Diff([]string{"about.html"}, th.Extras()); diff != "" {
		t.Error(diff)
	}
}

func TestConfigFormatsWin(t *testing.T) {
	th := load(t, Options{DateFormat: "<%Y>", DayFormat: "day %j"})
	wantIn(t, render(t, th, "index.html", "river"), `<time datetime="2025-06-02T18:30:00Z">&lt;2025&gt;</time>`, "day 153", "Undated")
}

func TestAssets(t *testing.T) {
	files := map[string]string{}
	for _, name := range strings.Fields(`assets/style.css images/a.png docs/b.html robots.txt .git/config .env config.ini
		other.INI README.md a.html.tmpl a.xslt a.html.dj index.html.ERB inc/a.html parts/notes.txt index.html index.html~`) {
		files[name] = "mine"
	}
	var mine []string
	for _, asset := range load(t, Options{Dir: folder(t, files)}).Assets() {
		if string(asset.Data) == "mine" {
			mine = append(mine, asset.Path)
		}
	}
	if diff := cmp.Diff([]string{"assets/style.css", "docs/b.html", "images/a.png", "robots.txt"}, mine); diff != "" {
		t.Error(diff)
	}
}

func TestCheckNamesFileAndLine(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"index.html", "\n{{if .Days}}", "unexpected EOF"},
		{"parts/post.html", "\n{{.Titel}}", "field Titel in type *Post"},
		{"post.html", "{{if .Post.Stub}}\n{{.Post.Nope}}{{end}}", "field Nope"},
		{"list.html", "{{define \"x\"}}\n{{.Source.Name}}{{end}}{{template \"x\" .}}", "nil pointer"},
		{"status.html", "\r\n{{word \"nope\"}}", `words.ini has no key "nope"`},
		{"month.html", "\n{{shout .Title}}", `"shout" not defined`},
		{"about.html", "\n{{template \"nope\" .}}", `no such template "nope"`},
		{"404.html", "\n{{if .Title}}<a href=\"{{end}}", "different contexts"},
	} {
		dir := folder(t, map[string]string{c.file: c.text})
		faults := load(t, Options{Dir: dir}).Check()
		if len(faults) != 1 || !strings.HasPrefix(faults[0].Error(), filepath.Join(dir, c.file)+":2") {
			t.Errorf("%s: got %v", c.file, faults)
			continue
		}
		wantIn(t, faults[0].Error(), c.want)
	}
}

func TestLoadErrors(t *testing.T) {
	for want, o := range map[string]Options{
		`no theme "fancy"`: {Name: "fancy"},
		"absent":           {Dir: filepath.Join(t.TempDir(), "absent")},
		"words.ini:2":      {Dir: folder(t, map[string]string{"words.ini": "[words]\nolder Älter\n"})},
	} {
		if _, err := Load(o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFingerprint(t *testing.T) {
	seen := map[uint64]bool{}
	for _, o := range []Options{
		{}, {Name: "compact"}, {Locales: []string{"de"}}, {DateFormat: "%c"}, {DayFormat: "%c"},
		{Dir: folder(t, map[string]string{"words.ini": "older = Back"})},
		{Dir: folder(t, map[string]string{"parts/footer.html": ""})},
	} {
		sum := load(t, o).Fingerprint()
		if seen[sum] || sum != load(t, o).Fingerprint() {
			t.Errorf("%+v: the fingerprint is another's, or changes by itself", o)
		}
		seen[sum] = true
	}
}

func TestCopy(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "mine")
	if err := Copy("compact", dir); err != nil {
		t.Fatal(err)
	}
	if load(t, Options{Dir: dir}).Fingerprint() != load(t, Options{Name: "compact"}).Fingerprint() {
		t.Error("the copy is not the same theme")
	}
	dir = folder(t, map[string]string{"post.html": "mine"})
	err := Copy("default", dir)
	if left, _ := os.ReadDir(dir); !errors.Is(err, fs.ErrExist) || len(left) != 1 {
		t.Errorf("copying over a file gave %v and left %v", err, left)
	}
}

func TestRenderConcurrently(t *testing.T) {
	want := render(t, load(t, Options{}), "month.html", "month")
	th := load(t, Options{})
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { render(t, th, "index.html", "river") })
		group.Go(func() {
			if render(t, th, "month.html", "month") != want {
				t.Error("the page differs")
			}
		})
	}
	group.Wait()
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		load(b, Options{}).Fingerprint()
	}
}

func benchmarkRender(b *testing.B, file string, page *view.Page) {
	th := load(b, Options{})
	for b.Loop() {
		if err := th.Render(io.Discard, file, page); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkThousandLines(b *testing.B) {
	page := samplePages("archive")[0]
	page.Lines = slices.Repeat(page.Lines[:1], 1000)
	benchmarkRender(b, "list.html", page)
}

func BenchmarkThousandEvents(b *testing.B) {
	page := samplePages("month")[0]
	day := &page.Calendar.Weeks[0][0]
	day.Events[0].Sources = day.Events[0].Sources[:1]
	day.Events = slices.Repeat(day.Events, 1000)
	benchmarkRender(b, "month.html", page)
}
