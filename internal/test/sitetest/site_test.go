package sitetest

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/vesper-planet/vesper/themes"
)

const (
	root = "../../.."
	// now is a Sunday, just after the example's last post.
	now = "2025-06-15T10:00:00Z"
	// backlog is enough posts to run past the river's last page.
	backlog = 130
)

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "sitetest"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	status := m.Run()
	os.RemoveAll(scratch)
	os.Exit(status)
}

var command = sync.OnceValues(func() (string, error) {
	// The test cache sees only what this process reads. Listing the sources makes it notice changes.
	for _, dir := range []string{"atomstore", "cmd", "examples", "internal", "sanitize", "spider", "splice", "themes"} {
		if err := filepath.WalkDir(filepath.Join(root, dir), func(string, fs.DirEntry, error) error { return nil }); err != nil {
			return "", err
		}
	}
	program := filepath.Join(scratch, "vesper.exe")
	if out, err := exec.Command("go", "build", "-o", program, root+"/cmd/vesper").CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return program, nil
})

// A site is a planet that has been built and is being served, under a subfolder.
type site struct {
	dir, url string
}

// build runs vesper in a new folder, on the configs given and one more that holds extra.
func build(t *testing.T, extra string, configs ...string) site {
	t.Helper()
	return buildAt(t, now, extra, configs...)
}

func buildAt(t *testing.T, clock, extra string, configs ...string) site {
	t.Helper()
	program, err := command()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	args := []string{"--now", clock}
	for _, config := range configs {
		if _, err := os.Stat(config); err != nil {
			t.Fatal(err)
		}
		args = append(args, absolute(t, config))
	}
	write(t, filepath.Join(dir, "extra.ini"), extra)
	write(t, filepath.Join(dir, "backlog.rss"), backlogFeed())
	run := exec.Command(program, append(args, "extra.ini")...)
	run.Dir = dir
	if out, err := run.CombinedOutput(); err != nil {
		t.Fatalf("vesper: %v\n%s", err, out)
	}
	output := filepath.Join(dir, "output")
	server := httptest.NewServer(http.StripPrefix("/planet", files(output)))
	t.Cleanup(server.Close)
	return site{dir: output, url: server.URL + "/planet/"}
}

// files serves a folder. Unlike http.FileServer, it does not redirect index.html.
func files(dir string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		r.URL.Path = "/file"
		http.ServeFileFS(w, r, os.DirFS(dir), name)
	}
}

func example(t *testing.T) site {
	t.Helper()
	return build(t, "[Planet]\n", root+"/config.ini")
}

// eachTheme runs a test on the example planet with the awkward sources added.
func eachTheme(t *testing.T, test func(*testing.T, site)) {
	for _, theme := range themes.Names() {
		t.Run(theme, func(t *testing.T) {
			t.Parallel()
			test(t, build(t, "[Planet]\noutput_theme = "+theme+"\n[backlog.rss]\n", root+"/config.ini", "testdata/awkward.ini"))
		})
	}
}

func backlogFeed() string {
	var b strings.Builder
	b.WriteString(`<rss version="2.0"><channel><title>Logbook</title><link>https://log.example.org/</link>`)
	for i := range backlog {
		fmt.Fprintf(&b, `<item><title>Night %d</title><link>https://log.example.org/%[1]d</link><category>logbook</category>
			<pubDate>2024-%02d-%02dT22:00:00Z</pubDate><description>Log %[1]d.</description></item>`, i, 1+i/20, 1+i%20)
	}
	return b.String() + "</channel></rss>"
}

// pages returns a page of every kind, and the pages that hold the awkward posts.
func (s site) pages(t *testing.T) []string {
	t.Helper()
	pages := strings.Fields(`index.html page/2.html archive/index.html archive/2025-06.html sources/index.html
		tags/observing.html search.html?q=shed status.html calendar/index.html calendar/2025-06.html
		calendar/weeks/2025-06-16.html calendar/groups/index.html`)
	pages = append(pages, s.find(t, "calendar/groups/*.html", "Observing on the heath"))
	for _, pattern := range []string{"sources/*.html", "posts/*.html"} {
		pages = append(pages, s.find(t, pattern, "Unbreakable"))
	}
	return pages
}

// find returns the first page, other than an index, that matches a pattern and holds a text.
func (s site) find(t *testing.T, pattern, text string) string {
	t.Helper()
	names, _ := fs.Glob(os.DirFS(s.dir), pattern)
	for _, name := range names {
		if data, _ := os.ReadFile(filepath.Join(s.dir, name)); !strings.HasSuffix(name, "index.html") && strings.Contains(string(data), text) {
			return name
		}
	}
	t.Fatalf("no page %s holds %q", pattern, text)
	return ""
}

func (s site) onDisk() string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(s.dir), "/") + "/"}).String()
}

func absolute(t *testing.T, name string) string {
	t.Helper()
	name, err := filepath.Abs(name)
	if err != nil {
		t.Fatal(err)
	}
	return name
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
