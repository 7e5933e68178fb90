package serve

import (
	"compress/gzip"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/internal/planet/running"
)

func TestServedPagesEqualStaticOnes(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write("inbox/own.atom", entryOf("Our own"))
	r.write("meetings.ics", "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nSUMMARY:Meeting\nDTSTART:20200101T100000Z\nRRULE:FREQ=WEEKLY\nEND:VEVENT\nEND:VCALENDAR\n")
	r.configure("link = https://planet.example/dusk/", "publish_registry = all", newBlog(t, feedOf("", "First post")).section(),
		"[meetings.ics]", "[inbox]", "content_type = atomstore", "authoritative = true")
	r.run(running.Steps{Spider: true, Splice: true})
	r.start()

	types := map[string]bool{}
	r.must(fs.WalkDir(os.DirFS(r.path("output")), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || strings.HasPrefix(name, ".") {
			return err
		}
		for _, path := range []string{"/" + name, "/dusk/" + strings.TrimSuffix(name, "index.html")} {
			got := r.get(path)
			if got.status != 200 || got.body != r.read("output/"+name) {
				t.Errorf("%s: status %d, or not the static bytes", path, got.status)
			}
			kind, _, _ := strings.Cut(got.header.Get("Content-Type"), ";")
			if types[kind] = true; strings.Contains(kind, "xml") != strings.Contains(got.header.Get("Content-Security-Policy"), "sandbox") && kind != "text/x-opml" {
				t.Errorf("%s: policy %q", path, got.header.Get("Content-Security-Policy"))
			}
		}
		return nil
	}))
	for kind := range strings.FieldsSeq("text/html text/css text/javascript text/calendar text/x-opml image/svg+xml " +
		"application/atom+xml application/rss+xml application/feed+json application/xml") {
		if !types[kind] {
			t.Errorf("nothing was served as %s", kind)
		}
	}

	r.write("output/stray.txt", "not a route")
	for _, path := range []string{"/stray.txt", "/../config.ini", "/%2e%2e/config.ini", "/cache/state/sources.json", "/assets/", "/admin/"} {
		if got := r.get(path); got.status != 404 || !strings.Contains(got.body, "v-lost") {
			t.Errorf("%s: status %d, or not the theme's page", path, got.status)
		}
	}
	for path, want := range map[string]string{"/dusk": "./dusk/", "/dusk/sources": "./sources/"} {
		if got := r.get(path); got.status != 301 || got.header.Get("Location") != want {
			t.Errorf("%s: %d to %q", path, got.status, got.header.Get("Location"))
		}
	}

	whole, packed := r.get("/", "Accept-Encoding", "gzip;q=0, *"), r.get("/", "Accept-Encoding", "br, gzip;q=0.5")
	z, err := gzip.NewReader(strings.NewReader(packed.body))
	r.must(err)
	if unpacked, _ := io.ReadAll(z); string(unpacked) != whole.body || whole.header.Get("ETag") == packed.header.Get("ETag") {
		t.Error("the compressed page differs, or shares the uncompressed one's ETag")
	}
	if got := r.get("/", "If-None-Match", "W/"+whole.header.Get("ETag")); got.status != 304 {
		t.Errorf("with its ETag: %d", got.status)
	}
	if got := r.send("HEAD", r.url, ""); got.body != "" || got.header.Get("Content-Length") != whole.header.Get("Content-Length") {
		t.Errorf("HEAD: %+v", got)
	}
	if got := r.send("POST", r.url, ""); got.status != 405 {
		t.Errorf("POST: %d", got.status)
	}
}

func TestChangesShowAfterOneLook(t *testing.T) {
	t.Parallel()
	r, b := newRig(t), newBlog(t, feedOf("", "First post"))
	r.write("inbox/a.atom", entryOf("Old file"))
	r.write("theme/assets/custom.css", "")
	settings := []string{"output_theme = " + r.path("theme"), b.section(), "[inbox]", "content_type = atomstore"}
	r.configure(settings...)
	r.start()
	r.untilBuilt("First post")

	r.write("inbox/deep/b.atom", entryOf("Dropped file"))
	r.until("the tracker looks by itself", func() bool { return strings.Contains(r.get("/").body, "Dropped file") })
	b.set(feedOf("", "Second post"))
	r.run(running.Steps{Spider: true})
	r.shows("Second post", true)
	r.configure(append([]string{"hide = " + linkOf("Second post")}, settings...)...)
	r.shows("Second post", false)
	for _, text := range []string{"footer one", "footer two"} {
		r.write("theme/parts/footer.html", text)
		r.shows(text, true)
	}
	r.untilBuilt("footer two")

	for file, broken := range map[string]string{"footer.html": "{{if", "header.html": `{{if eq .Planet.Name "Planet Dusk"}}{{index .Path 99}}{{end}}`} {
		r.write("theme/parts/"+file, broken)
		r.shows("footer two", true)
		r.shows("footer two", true)
		if r.warned(file) != 1 {
			t.Errorf("%s was reported %d times", file, r.warned(file))
		}
		r.write("theme/parts/"+file, "footer two")
	}
	r.configure("items_per_page = many")
	r.write("inbox/c.atom", entryOf("While broken"))
	r.shows("While broken", true)
	r.untilBuilt("While broken")
	if n := r.warned("items_per_page"); n != 1 {
		t.Errorf("the broken config was reported %d times", n)
	}
	r.configure(append(settings, newBlog(t, feedOf("", "New source")).section())...)
	r.untilBuilt("New source")
}

func TestVenusTemplatesAreServed(t *testing.T) {
	t.Parallel()
	const items = `<TMPL_LOOP Items><h2><TMPL_VAR title></h2></TMPL_LOOP>`
	for _, inTheme := range []bool{false, true} {
		r, folder := newRig(t), ""
		settings := []string{"template_files = index.html.tmpl rss20.xml.tmpl", "bill_of_materials = old.css"}
		if inTheme {
			folder, settings = "look/", append(settings, "output_theme = look")
		}
		r.write(folder+"index.html.tmpl", `<TMPL_INCLUDE head.tmpl>`+items)
		r.write(folder+"inc/head.tmpl", "head one")
		r.write(folder+"old.css", "p {}")
		r.configure(append(settings, newBlog(t, feedOf("", "First post")).section())...)
		r.start()
		r.untilBuilt("First post")

		r.write(folder+"inc/head.tmpl", "head two")
		r.shows("head two", true)
		r.write(folder+"index.html.tmpl", `<TMPL_INCLUDE later.tmpl>`+items)
		r.shows("head two", true)
		r.write(folder+"inc/later.tmpl", "head three")
		r.untilBuilt("head three")
		r.must(os.Remove(r.path(folder + "index.html.tmpl"))) // as some editors do to save it
		r.shows("head three", false)
		r.write(folder+"old.css", "b {}")
		r.server.tracker.look()
		r.write(folder+"index.html.tmpl", "edited"+items)
		r.shows("edited", true)
		r.untilBuilt("edited")
		for _, name := range []string{"index.html", "rss20.xml", "old.css"} {
			r.until(name+" is served as it is built", func() bool { return r.get("/"+name).body == r.read("output/"+name) })
		}
		for _, name := range []string{"index.html.tmpl", "config.ini", "assets/style.css"} {
			if got := r.get("/" + name); got.status != 404 {
				t.Errorf("%s: %d", name, got.status)
			}
		}
		if n := r.warned("later.tmpl"); n != 1 {
			t.Errorf("the missing include was reported %d times", n)
		}
	}
}

func TestRequestsWaitForNoLook(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write("inbox/a.atom", entryOf("Old file"))
	r.configure("[inbox]", "content_type = atomstore")
	r.start()
	r.untilBuilt("Old file")
	r.shows("Old file", true)
	r.server.tracker.mu.Lock()
	defer r.server.tracker.mu.Unlock()
	r.server.pages.cache.mu.Lock()
	defer r.server.pages.cache.mu.Unlock()
	r.must(os.RemoveAll(r.path("inbox")))
	if got := r.get("/"); got.status != 200 || !strings.Contains(got.body, "Old file") {
		t.Errorf("status %d, or the request has looked at the folder", got.status)
	}
}

func TestEditThatLosesAFolderIsPutAside(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write("inbox/a.atom", entryOf("Old file"))
	r.configure("[inbox]", "content_type = atomstore")
	r.start()
	r.untilBuilt("Old file")
	r.configure("[inbocks]", "content_type = atomstore")
	r.write("inbox/b.atom", entryOf("New file"))
	r.shows("New file", true)
	r.write("inbocks/c.atom", entryOf("Mounted at last"))
	r.untilBuilt("Mounted at last")
	if n := r.warned("inbocks"); n != 1 {
		t.Errorf("the missing folder was reported %d times", n)
	}
}

func TestRestingWatchSeesADroppedFile(t *testing.T) {
	r := newRig(t)
	r.write("inbox/deep/a.atom", "one")
	for _, name := range []string{"inbox/deep/a.atom", "inbox/deep", "inbox"} {
		r.must(os.Chtimes(r.path(name), time.Unix(1e9, 0), time.Unix(1e9, 0)))
	}
	w := watch{trees: []string{r.path("inbox")}}
	first := w.stamp()
	w.nextWalk = time.Now().Add(time.Hour) // as after a great many files
	r.must(os.WriteFile(r.path("inbox/deep/a.atom"), []byte("rewritten"), 0o666))
	if w.stamp() != first {
		t.Error("the watch did not rest")
	}
	r.write("inbox/deep/b.atom", "two")
	if w.stamp() == first {
		t.Error("the dropped file was missed")
	}
}

func TestOnlyEmbedsMayBeFramedElsewhere(t *testing.T) {
	for path, want := range map[string]string{
		"embed/posts.html": "frame-ancestors *", "de/embed/events.html": "frame-ancestors *",
		"embed/index.html": framePolicy, "index.html": framePolicy,
	} {
		if got := newFile(path, []byte("<div></div>")).policy; got != want {
			t.Errorf("%s: got %q", path, got)
		}
	}
}

func TestPolicyIsThePagesOwn(t *testing.T) {
	const meta = `<meta http-equiv="content-security-policy" content="script-src &#39;self&#39;;">`
	for page, want := range map[string]string{
		"<!doctype html><title>T</title>" + meta: "script-src 'self'; " + framePolicy,
		"<script>own()</script>" + meta:          framePolicy,
		"<!--" + meta + "--><p onclick='own()'>": framePolicy,
	} {
		if got := policyFor("text/html", []byte(page)); got != want {
			t.Errorf("%s: got %q", page, got)
		}
	}
}

func TestWatchSeesTwoWritesInOneTick(t *testing.T) {
	r := newRig(t)
	w, tick := watch{trees: []string{r.dir}}, time.Now().Add(time.Second).Truncate(time.Second)
	stamps := map[uint64]bool{}
	for _, text := range []string{"one", "two", "two"} {
		r.write("file", text)
		r.must(os.Chtimes(r.path("file"), tick, tick))
		stamps[uint64(w.stamp())] = true
	}
	if len(stamps) != 2 {
		t.Errorf("%d stamps for two contents", len(stamps))
	}
}

func TestCacheIsBounded(t *testing.T) {
	c, f := newCache(), &file{data: make([]byte, 4<<20)}
	for i := range 100 {
		c.put(strings.Repeat("x", i%50), f)
	}
	files := 0
	for range c.files.Range {
		files++
	}
	if c.size > maxCached || c.size != files*f.cost() || files < 2 {
		t.Errorf("%d files, counted as %d bytes", files, c.size)
	}
}

func TestStalestConnectionMakesRoom(t *testing.T) {
	c := &connections{limit: 2}
	busy, _ := net.Pipe()
	stale, _ := net.Pipe()
	fresh, _ := net.Pipe()
	c.track(busy, http.StateNew)
	c.track(stale, http.StateNew)
	c.track(busy, http.StateActive)
	c.track(fresh, http.StateNew)
	for conn, open := range map[net.Conn]bool{busy: true, stale: false, fresh: true} {
		if err := conn.SetDeadline(time.Time{}); (err == nil) != open {
			t.Errorf("should be open: %v, but %v", open, err)
		}
	}
}
