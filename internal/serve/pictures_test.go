package serve

import (
	"html"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

func TestPicturesAreCopiedInTheBackground(t *testing.T) {
	t.Parallel()
	const gif = "GIF89a\x03\x00\x02\x00\x00\x00\x00"
	r, host, release := newRig(t), newBlog(t, ""), make(chan struct{})
	host.answer(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			_, _ = io.WriteString(w, gif)
		case <-r.Context().Done():
		}
	})
	feed := func(more string) string {
		return `<feed xmlns="http://www.w3.org/2005/Atom">` + more + `<entry><title>Oak</title><link href="` + linkOf("Oak") +
			`"/><content type="html">` + html.EscapeString(`<img src="`+host.URL+`/oak">`) + `</content></entry></feed>`
	}
	b := newBlog(t, feed(""))
	settings := []string{"poll_interval = 100ms", "feed_timeout = 300", b.section(), "copy_images = true"}
	r.configure(settings...)
	r.start()

	r.until("the picture is asked for", func() bool { return host.polls.Load() > 0 })
	r.untilBuilt(host.URL + "/oak")
	b.set(feed(entryOf("Later post")))
	r.untilBuilt("Later post")

	close(release)
	r.untilBuilt(`src="pictures/`)
	r.shows(host.URL, false)
	path := regexp.MustCompile(`pictures/\w+\.gif`).FindString(r.get("/").body)
	r.until("the copy is in the folder", func() bool { return r.read("output/"+path) == gif }) // a commit moves the pages in before it
	if got := r.get("/" + path); got.body != gif || got.header.Get("Content-Type") != "image/gif" {
		t.Errorf("%s: %+v", path, got)
	}

	r.configure(append([]string{"hide = " + linkOf("Oak")}, settings...)...)
	r.until("the copy leaves", func() bool {
		return r.get("/"+path).status == http.StatusNotFound && r.read("output/"+path) == "" && !strings.Contains(r.get("/").body, path)
	})
	if n := host.polls.Load(); n != 1 {
		t.Errorf("the picture was asked for %d times", n)
	}
}
