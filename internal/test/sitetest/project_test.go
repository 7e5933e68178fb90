package sitetest

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/browsertest"
)

// project builds examples/project, and returns the planet on a host of its own and the project's address.
func project(t *testing.T) (site, string) {
	const folder = root + "/examples/project/"
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s := build(t, "[Planet]\noutput_dir = output\nproject = "+server.URL+"/\n", folder+"config.ini")
	mux.Handle("/", http.FileServer(http.Dir(folder+"site")))
	mux.Handle("/planet/", http.StripPrefix("/planet", files(s.dir)))
	// As a server with includes would send it, and in another encoding than the planet's.
	mux.HandleFunc("/download.html", func(w http.ResponseWriter, _ *http.Request) {
		page, _ := os.ReadFile(folder + "site/download.html")
		list, _ := os.ReadFile(filepath.Join(s.dir, "embed/posts.html"))
		w.Header().Set("Content-Type", "text/html; charset=iso-8859-1")
		_, _ = w.Write(bytes.Replace(page, []byte(`<!--#include virtual="planet/embed/posts.html" -->`), list, 1))
	})
	return s, server.URL + "/"
}

func TestProjectSite(t *testing.T) {
	t.Parallel()
	axe := browsertest.NeedAxe(t)
	s, home := project(t)
	tab := browse(t)
	tab.Open(home)
	wantTrue(t, tab, `frames[0].document.querySelector("li a").textContent === "Five months of the evening star"`)
	wantTrue(t, tab, `frames[1].document.querySelector("li a").textContent === "The sky this month"`)
	wantTrue(t, tab, `[frames[0], frames[1]].every((f) => f.document.querySelectorAll("li").length === 5 &&
		f.getComputedStyle(f.document.body).fontSize === "15px" && f.document.body.scrollHeight <= f.innerHeight &&
		[...f.document.links].every((a) => a.target === "_top" && /^https?:/.test(a.getAttribute("href"))))`)
	framed := browsertest.Eval[[]string](tab, `[...frames[0].document.links].map((a) => a.textContent)`)
	tab.Leave(`frames[1].document.querySelector("p a").click()`)
	wantTrue(t, tab, `location.pathname === "/planet/calendar/index.html"`)

	tab.Open(home + "download.html")
	wantFirst(t, tab, ".v-embed a", framed...)
	if !strings.ContainsFunc(strings.Join(framed, ""), func(r rune) bool { return r > 0xff }) {
		t.Errorf("no title tries the encoding: %q", framed)
	}
	wantTrue(t, tab, `getComputedStyle(document.querySelector(".v-embed")).color === getComputedStyle(document.body).color`)

	// From the planet's own host, the style sheet loads only because of asset_hosts.
	tab.Resize(360, 740)
	for _, page := range []string{"index.html", "calendar/index.html", "search.html"} {
		tab.Open(s.url + page)
		wantFirst(t, tab, ".v-project a", "Sextant", "Download", "Planet")
		wantTrue(t, tab, `getComputedStyle(document.querySelector(".project-news")).textAlign === "center"`)
		wantTrue(t, tab, `document.documentElement.scrollWidth <= innerWidth`)
	}
	wantAccessible(t, tab, axe, ".v-blogroll li + li")
	tab.Click(".v-project li:nth-child(2) a")
	tab.Wait(`document.title === "Download"`)
}
