package sitetest

import (
	"fmt"
	"html"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/browsertest"
)

// pictureHost serves a picture of any size, as in /300x160.png, to those who name no referrer.
func pictureHost(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var size image.Point
		if _, err := fmt.Sscanf(path.Base(r.URL.Path), "%dx%d.png", &size.X, &size.Y); err != nil {
			http.NotFound(w, r)
		} else if r.Referer() != "" {
			t.Errorf("%s was asked for with the referrer %s", r.URL, r.Referer())
			w.WriteHeader(http.StatusForbidden)
		} else {
			_ = png.Encode(w, image.NewPaletted(image.Rectangle{Max: size}, color.Palette{color.RGBA{0x6a, 0x9a, 0x8a, 0xff}}))
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// postsPlanet has a source for each file in testdata/reports, and a post for each in
// testdata/generators. Both are named after their files.
func postsPlanet(t *testing.T) (s site, pictures string) {
	pictures, dir := pictureHost(t), t.TempDir()
	config := "[Planet]\nname = Posts\nitems_per_page = 50\n"
	add := func(name, feed string) {
		write(t, filepath.Join(dir, name), feed)
		config += fmt.Sprintf("[%s]\nname = %s\n", filepath.Join(dir, name), name)
	}
	post := func(name, lang, title, body string) {
		add(name, fmt.Sprintf(`<rss version="2.0"><channel><language>%s</language><item><title>%s</title><link>%s/%s/</link>
			<pubDate>2025-06-14T12:00:00Z</pubDate><description>%s</description></item></channel></rss>`, lang, title, pictures, name, html.EscapeString(body)))
	}
	reports, _ := filepath.Glob("testdata/reports/*.xml")
	generators, _ := filepath.Glob("testdata/generators/*.html")
	for _, file := range append(reports, generators...) {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if name, kind, _ := strings.Cut(filepath.Base(file), "."); kind == "html" {
			post(name, "en", name, string(data))
		} else {
			add(name, strings.NewReplacer("/post/", "/"+name+"/", "https://blog.example.org/bench.png", pictures+"/40x30.png").Replace(string(data)))
		}
	}
	post("arabic", "ar", "Linux على الطاولة", `<p>Linux هو نظام حر.</p><p style="direction: ltr">One line in English.</p>`)
	post("english", "en", "שלום and other words", "<p>שלום is a greeting.</p>")
	return build(t, config), pictures
}

// openPosts loads the front page with all its pictures, and defines post(source, selector), which
// finds an element in that source's post, and box(source, selector), which measures it.
func openPosts(tab *browsertest.Tab, s site) {
	tab.Open(s.url + "index.html")
	browsertest.Eval[bool](tab, `
		window.post = (source, selector) => [...document.querySelectorAll(".v-post")]
			.find((p) => p.querySelector(".v-source").textContent === source).querySelector(selector);
		window.box = (source, selector) => post(source, selector).getBoundingClientRect();
		Promise.allSettled([...document.images].map((p) => { p.loading = "eager"; return p.decode() })).then(() => true)`)
}

func TestPostsLookRight(t *testing.T) {
	t.Parallel()
	s, pictures := postsPlanet(t)
	tab := browsertest.New(t)
	openPosts(tab, s)
	tab.Wait(`post("wordpress", ".v-no-picture")`)
	for name, checks := range map[string][]string{
		"giant-svg-icon": {`box("giant-svg-icon", "svg").height > 12 && box("giant-svg-icon", "svg").height < 24`},
		"ghost-cards": {
			`box("ghost-cards", ".link-card").height < 160`,
			`box("ghost-cards", ".link-card img").height < 24`,
			`post("ghost-cards", "video").controls && !/0:|1×/.test(post("ghost-cards", ".v-content").textContent) && !post("ghost-cards", "svg")`,
		},
		"gist-script":      {`post("gist-script", ".v-content a").href === "https://gist.example.org/ilse/0123456789abcdef0123"`},
		"hotlink-referrer": {`post("hotlink-referrer", ".v-content img").naturalWidth === 40`},
		"math-in-script": {
			`post("math-in-script", "p .math").innerText.includes("k = 0.0731") && !post("math-in-script", "script")`,
			`post("math-in-script", ".math.display").innerText.includes("w_1 = 4096 w_0")`,
		},
		"direction": {
			`[".v-title", ".v-content"].every((s) => post("arabic", s).matches(":dir(rtl)") && post("english", s).matches(":dir(ltr)"))`,
			`post("arabic", ".v-content p + p").matches(":dir(ltr)")`,
		},
		"dead picture": {`post("wordpress", ".v-no-picture").textContent === "The old bench" && box("wordpress", "p:has(> .v-no-picture)").height < 40`},
		"leading picture": {`{
			const words = new Range();
			words.selectNode(post("wordpress", ".v-content br").nextSibling);
			words.getBoundingClientRect().top - box("wordpress", ".v-content img").bottom > 3 }`},
		"controls": {`!document.querySelector("main").textContent.includes("CONTROL")`},
		"icons": {`{
			const icons = [...document.querySelectorAll('.v-content :is(img[src*="256x256"], img[src*="72x72"], svg:not(:has(text)))')];
			icons.length >= 8 && icons.every((e) => e.getBoundingClientRect().height < 24) }`},
		// Every block of code has the same two lines.
		"code": {`[...document.querySelectorAll(".v-content pre:not(:has(pre))")].filter((e) => e.textContent.includes("one"))
			.map((e) => /^\d?one = 1\n\d?\s\stwo = 2\n?$/.test(e.innerText) && e.clientHeight < 72).join() === Array(12).fill(true).join()`},
		"valid HTML": {`!document.querySelector(".v-content :is(center, tt, big, strike, a[name], [align])")`},
	} {
		for _, check := range checks {
			if !browsertest.Eval[bool](tab, check) {
				t.Errorf("%s: not true: %s", name, check)
			}
		}
	}
	if others := slices.DeleteFunc(tab.Requests(), func(address string) bool {
		return strings.HasPrefix(address, s.url) || strings.HasPrefix(address, pictures) || strings.HasPrefix(address, "data:")
	}); len(others) > 0 {
		t.Errorf("the page asked for %q", others)
	}

	tab.Dark(true)
	wantTrue(t, tab, `getComputedStyle(post("black-svg-in-dark", "svg")).backgroundColor.match(/\d+/g).slice(0, 3).every((c) => c > 200)`)
	wantTrue(t, tab, `getComputedStyle(post("astro", "p:not(.callout-title) path")).fill === getComputedStyle(post("astro", ".v-content")).color`)
	tab.Resize(360, 740)
	wantTrue(t, tab, `[...document.querySelectorAll(".v-content")].every((e) => e.scrollWidth <= e.clientWidth)`)
}

func TestPlayerWaitsForTheReader(t *testing.T) {
	t.Parallel()
	// The browser's rig resolves no name, so the player is asked for and never reached.
	feed := filepath.Join(t.TempDir(), "feed.xml")
	write(t, feed, `<rss version="2.0"><channel><item><title>A talk</title><description>
		&lt;iframe title="Saws" src="https://tube.example/videos/embed/a1"&gt;&lt;/iframe&gt;</description></item></channel></rss>`)
	s, tab := build(t, "[Planet]\nname = Talks\nembed_hosts = tube.example\n["+feed+"]\n"), browsertest.New(t)
	asked := func() bool {
		return slices.ContainsFunc(tab.Requests(), func(address string) bool { return strings.Contains(address, "tube.example") })
	}
	tab.Open(s.url + "index.html")
	if asked() {
		t.Error("the player's host was asked before the reader asked")
	}
	tab.Click(".v-player")
	tab.Wait(`document.querySelector("iframe")?.src === "https://tube.example/videos/embed/a1?autoplay=1"`)
	wantTrue(t, tab, `(({sandbox, referrerPolicy}) => sandbox.length === 4 && referrerPolicy === "strict-origin")(document.querySelector("iframe"))`)

	tab.DisableScripts()
	tab.Open(s.url + "index.html")
	wantFirst(t, tab, `a[href="https://tube.example/videos/watch/a1"]`, "Saws tube.example")
	wantTrue(t, tab, `!document.querySelector("iframe")`)
}
