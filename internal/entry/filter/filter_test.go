package filter

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/program"
	"github.com/vesper-planet/vesper/internal/test/testenv"
)

func post() *atomstore.Entry {
	return &atomstore.Entry{
		ID:    "tag:kiln.example,2024:1",
		Title: atomstore.Text{HTML: "Glazes &amp; slips"},
		Content: atomstore.Text{
			HTML: `<H1>Tests</H1><p>Cone six <img src=a.png alt="blue bowl">today<h2>More</h2><script>hidden()</script>`,
			Base: "https://kiln.example/", Lang: "en",
		},
		Links:      []atomstore.Link{{Rel: "alternate", Href: "https://kiln.example/1"}},
		Authors:    []atomstore.Person{{Name: "Potter"}},
		Categories: []atomstore.Category{{Term: "clay"}},
		Source:     atomstore.Source{Address: "https://kiln.example/feed", Name: "Kiln", Feed: atomstore.Feed{ID: "kiln"}},
		Event:      &atomstore.Event{Start: atomstore.EventTime{Wall: time.Date(2024, 5, 1, 0, 0, 0, 0, time.UTC), Date: true}, Location: "Shed"},
		Place:      time.Date(2024, 4, 1, 0, 0, 0, 0, time.UTC),
		Marks:      atomstore.Backlog, Origin: "xmpp:kiln.example", Via: []string{"kiln"}, Record: "<kiln/>",
	}
}

func named(name string, args ...string) Spec {
	s := Spec{Name: name}
	for i := 0; i < len(args); i += 2 {
		s.Args = append(s.Args, program.Arg{Key: args[i], Value: args[i+1]})
	}
	return s
}

func onDisk(t *testing.T, s Spec, source string) Spec {
	s.Path = filepath.Join(t.TempDir(), s.Name)
	if err := os.WriteFile(s.Path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return s
}

func mustNew(t *testing.T, s Spec) *Filter {
	t.Helper()
	f, err := New(s, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// check applies s to a post, and expects the change that edit makes, or a drop if that is nil.
func check(t *testing.T, s Spec, edit func(*atomstore.Entry)) {
	t.Helper()
	e := post()
	got, err := mustNew(t, s).Apply(t.Context(), e)
	if err != nil {
		t.Fatal(err)
	}
	var want *atomstore.Entry
	if edit != nil {
		want = post()
		edit(want)
	}
	if diff := cmp.Diff(want, got) + cmp.Diff(post(), e); diff != "" {
		t.Errorf("%v:\n%s", s, diff)
	}
}

func keep(*atomstore.Entry) {}

func TestOutsidePrograms(t *testing.T) {
	testenv.Need(t, "sh")
	testenv.Need(t, "sed")
	check(t, onDisk(t, named("same.sh"), "cat"), keep)
	check(t, onDisk(t, named("no.sh"), "exit 1"), nil)
	check(t, onDisk(t, named("blank.sh"), "echo"), nil)
	check(t, onDisk(t, named("id.sed"), "s/2024:1/x/; s/>Kiln</>x</; s,/feed<,<,; s/backlog/stub/; s/>Glazes/>Inks/"),
		func(e *atomstore.Entry) { e.Title.HTML, e.Title.Base = "Inks &amp; slips", e.Content.Base })
	check(t, onDisk(t, named("body.sed"), "s,<h2>.*</script>,,"), func(e *atomstore.Entry) {
		e.Content.HTML = `<h1>Tests</h1><p>Cone six <img alt="blue bowl" src="a.png">today</p>`
	})
	for source, want := range map[string]string{
		"echo oops >&2; exit 1": "filter a.sh: exit status 1: oops",
		"echo hello":            "filter a.sh: its output is not an Atom entry",
		"sed s,/entry,x,":       "filter a.sh: its output is not an Atom entry",
	} {
		got, err := mustNew(t, onDisk(t, named("a.sh"), source)).Apply(t.Context(), post())
		if got != nil || err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
	}
}

func TestStylesheet(t *testing.T) {
	testenv.Need(t, "xsltproc")
	s := named("rebuild.xslt", "title", "<é>")
	s.Path = "testdata/rebuild.xslt"
	check(t, s, func(e *atomstore.Entry) { e.Title.HTML, e.Title.Base = "&lt;é&gt;", e.Content.Base })
	s.Args = nil
	check(t, s, nil)
}

func TestSifters(t *testing.T) {
	for _, c := range []struct {
		name, key, value string
		kept             bool
	}{
		{"regexp_sifter.py", "require", "Glazes & slips\n(?i)BLUE bowl\n", true},
		{"regexp_sifter.py", "require", "clay\nglass", false},
		{"regexp_sifter.py", "exclude", `glass|kiln\.example|hidden`, true},
		{"filters/regexp_sifter.py", "exclude", "Cone(?= six)", false},
		{"xpath_sifter.py", "require", "//atom:category[@term='clay']\n//xhtml:img", true},
		{"xpath_sifter.py", "require", "//atom:category[@term='glass']", false},
		{"xpath_sifter.py", "require", "count(//xhtml:table)", false},
		{"xpath_sifter.py", "exclude", "contains(/atom:entry/atom:title, 'slips')", false},
		{"xpath_sifter.py", "exclude", "//xhtml:title\n//atom:content[@xml:lang='de']", true},
		{"xpath_sifter.py", "require", "//atom:content[@xml:lang='en']", true},
	} {
		if c.kept {
			check(t, named(c.name, c.key, c.value), keep)
		} else {
			check(t, named(c.name, c.key, c.value), nil)
		}
	}
}

func TestMinhead(t *testing.T) {
	levels := func(h1, h2 string) func(*atomstore.Entry) {
		return func(e *atomstore.Entry) {
			e.Content.HTML = strings.NewReplacer("H1", h1, "h2", h2).Replace(e.Content.HTML)
		}
	}
	check(t, named("minhead.py"), levels("H3", "h4"))
	check(t, named("minhead.py", "min", "6"), levels("H6", "h6"))
	check(t, named("minhead.py", "min", "1"), keep)
}

func TestExcerptFilter(t *testing.T) {
	check(t, named("excerpt.py", "width", "12"), func(e *atomstore.Entry) {
		e.Excerpt = e.Content
		e.Excerpt.HTML = "<h1>Tests</h1><p>Cone ...</p>"
	})
	check(t, named("excerpt.py", "omit", "img h1 p", "target", "atom:content"), func(e *atomstore.Entry) {
		e.Content.HTML = "Tests Cone six today <h2>More</h2>"
	})
}

func TestStripAd(t *testing.T) {
	for name, ad := range map[string]string{
		"feedburner.sed":    `<p><a href="http://ads.example/~a/kiln?a=1"><img src="http://ads.example/~a/kiln?i=1" border="0"></img></a></p>`,
		"google_ad_map.sed": "<p><map name=\"google_ad_map_1\">\n<area href=x></map><img usemap=\"#google_ad_map_1\" src=y></p>",
		"yahoo.sed":         `<p><!-- begin(Yahoo ad) --><a href=x>Buy</a><!-- end(Yahoo ad) --></p>`,
	} {
		const text = `<p><a href="http://kiln.example/"><img src=a></a></p>`
		e := &atomstore.Entry{Content: atomstore.Text{HTML: ad + text + ad}}
		got, err := mustNew(t, named("stripAd/"+name)).Apply(t.Context(), e)
		if err != nil || got.Content.HTML != text {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestFileNamedLikeABuiltin(t *testing.T) {
	for _, source := range []string{"import sys, libxml2\n", "from planet import config\n", "import sys\r\nprint sys.stdin.read()\r\n"} {
		check(t, onDisk(t, named("xpath_sifter.py", "require", "//atom:id"), source), keep)
	}
	check(t, onDisk(t, named("yahoo.sed"), "s|.*Yahoo ad.*\\|Glazes||g\n"), keep)
	testenv.Need(t, "python3")
	check(t, onDisk(t, named("minhead.py"), "import sys\nprint (sys.stdin.read())\n"), keep)
}

func TestNewRefuses(t *testing.T) {
	for name, want := range map[string]error{"gone.py": ErrMissing, "a.plugin": ErrUnsupported, "a.genshi": ErrUnsupported} {
		if _, err := New(named(name), 0); !errors.Is(err, want) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	for _, s := range []Spec{
		named("excerpt.py", "width", "wide"), named("excerpt.py", "target", "atom:id"), named("minhead.py", "min", "0"),
		named("regexp_sifter.py", "require", "("), named("xpath_sifter.py", "exclude", "//["), named("xpath_sifter.py", "require", "//x:y"),
	} {
		if _, err := New(s, 0); err == nil || !strings.Contains(err.Error(), s.Name+": "+s.Args[0].Key) {
			t.Errorf("%v: got %v", s, err)
		}
	}
}

func TestFingerprint(t *testing.T) {
	of := func(source string, args ...string) string {
		return mustNew(t, onDisk(t, named("a.sh", args...), source)).Fingerprint()
	}
	if first := of("cat"); first != of("cat") || first == of("tac") || first == of("cat", "k", "v") {
		t.Error("the fingerprint does not follow the content and arguments")
	}
}

func TestConcurrentUse(t *testing.T) {
	e := post()
	var wg sync.WaitGroup
	for _, s := range []Spec{named("excerpt.py"), named("xpath_sifter.py", "require", "count(/atom:entry/atom:link) = 1")} {
		f := mustNew(t, s)
		for range 8 {
			wg.Go(func() {
				if got, err := f.Apply(t.Context(), e); got == nil {
					t.Errorf("%s: dropped, or %v", f.Name(), err)
				}
			})
		}
	}
	wg.Wait()
}

func TestText(t *testing.T) {
	if got, want := Text(post()), "Glazes & slips Tests Cone six blue bowl today More clay Potter Shed"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
