package faulttest

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/internal/planet/running"
)

// raw answers with these very bytes, and hangs up.
func raw(answer string, reset bool) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		conn, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			panic(err)
		}
		defer conn.Close()
		fmt.Fprint(conn, answer)
		if tcp, ok := conn.(*net.TCPConn); ok && reset {
			_ = tcp.SetLinger(0) // failing that, it is a plain hang-up
		}
	}
}

// bomb answers with so many megabytes of spaces, in a thousandth of that.
func bomb(megabytes int) http.HandlerFunc {
	var member bytes.Buffer
	z := gzip.NewWriter(&member)
	fmt.Fprint(z, strings.Repeat(" ", 1<<20))
	z.Close()
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		for range megabytes {
			if _, err := w.Write(member.Bytes()); err != nil {
				return
			}
		}
	}
}

func stall(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func drip(w http.ResponseWriter, r *http.Request) {
	for r.Context().Err() == nil && http.NewResponseController(w).Flush() == nil {
		fmt.Fprint(w, " ")
		time.Sleep(10 * time.Millisecond)
	}
}

func loop(w http.ResponseWriter, r *http.Request) {
	http.Redirect(w, r, r.URL.Path+"?"+r.URL.RawQuery+"x", http.StatusMovedPermanently)
}

const sourcesFile = "cache/state/sources.json"

// lateFault matches what a source remembers of a fault for a week, to keep a second one from being mailed.
var lateFault = regexp.MustCompile(`,"(told|last_failure|last_problem)":"[^"]*"`)

// A feed and a calendar fail in each way, with the ETag of the true document where there is one.
// The calendar matters most, since what is absent from it is deleted.
func TestHostileServers(t *testing.T) {
	s := laterRun(t)
	const head = "HTTP/1.1 200 OK\r\nConnection: close\r\nETag: %s\r\n"
	for name, c := range map[string]struct {
		fault func(doc, etag string) http.HandlerFunc
		news  string // "" if a part of the feed may be of use
	}{
		"reset at once": {func(_, _ string) http.HandlerFunc { return raw("", true) }, "/a.xml: "},
		"reset half way": {func(doc, etag string) http.HandlerFunc {
			return raw(fmt.Sprintf(head+"Content-Length: %d\r\n\r\n%s", etag, len(doc), doc[:len(doc)/2]), true)
		}, "/a.xml: "},
		"stall": {func(_, _ string) http.HandlerFunc { return stall }, "feed_timeout"},
		"drip":  {func(_, _ string) http.HandlerFunc { return drip }, "feed_timeout"},
		"loop":  {func(_, _ string) http.HandlerFunc { return loop }, "redirects"},
		"bomb":  {func(_, _ string) http.HandlerFunc { return bomb(4096) }, "max_feed_size"},
		"length too long": {func(doc, etag string) http.HandlerFunc {
			return raw(fmt.Sprintf(head+"Content-Length: %d\r\n\r\n%s", etag, len(doc), doc[:len(doc)*2/3]), false)
		}, "/a.xml: "},
		"length too short": {func(doc, etag string) http.HandlerFunc {
			return raw(fmt.Sprintf(head+"Content-Length: %d\r\n\r\n%s", etag, len(doc)*2/3, doc), false)
		}, ""},
		"length absurd": {func(doc, etag string) http.HandlerFunc {
			return raw(fmt.Sprintf(head+"Content-Length: %d\r\n\r\n%s", etag, int64(1)<<50, doc), false)
		}, "max_feed_size"},
	} {
		t.Run(name, func(t *testing.T) {
			s.before.restore(t)
			limits := "max_feed_size = 1 MiB\n"
			if c.news == "feed_timeout" {
				limits = "feed_timeout = 150ms\n"
			}
			for _, path := range []string{"/a.xml", "/d.ics"} {
				response, err := http.Get(s.web.URL + path)
				check(t, err)
				doc, err := io.ReadAll(response.Body)
				check(t, err)
				check(t, response.Body.Close())
				s.web.setFault(path, c.fault(string(doc), response.Header.Get("Etag")))
				tree{path[1:] + ".ini": "[" + s.web.URL + path + "]\n" + limits}.write(t, "limits")
			}
			report, err := run(s.now, running.Steps{Spider: true}, "config.ini", "limits/a.xml.ini", "limits/d.ics.ini")
			s.web.setFault("/a.xml", nil)
			s.web.setFault("/d.ics", nil)
			if check(t, err); report.Spider.Failed == 0 || !strings.Contains(strings.Join(report.News, "\n"), c.news) {
				t.Errorf("the news is %q, want %q", report.News, c.news)
			}
			if r := report.Spider; r.Deleted > 0 || r.Added == 0 {
				t.Errorf("the report is %+v, want nothing deleted, and the good feed's post added", r)
			}
			readTree(t, ".").without("limits/").restore(t)
			report, err = run(s.now, s.steps)
			if check(t, err); !slices.Equal(report.News, s.news) {
				t.Errorf("the next run says %q", report.News)
			}
			files := readTree(t, ".")
			files[sourcesFile] = lateFault.ReplaceAllString(files[sourcesFile], "")
			if diff := files.diff(s.after); diff != "" {
				t.Error(diff)
			}
		})
	}
}
