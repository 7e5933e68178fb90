package faulttest

import (
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/internal/planet/running"
	"github.com/vesper-planet/vesper/internal/test/testenv"
)

// capped returns a command that the kernel ends at 512 MiB of data or 10 s of CPU time.
// A cap on address space (ulimit -v) will not do: Go reserves far more than it uses.
func capped(program string, args ...string) *exec.Cmd {
	if runtime.GOOS != "linux" {
		return exec.Command(program, args...)
	}
	return exec.Command("sh", append([]string{"-c", `ulimit -d 524288 && ulimit -t 10 && exec "$0" "$@"`, program}, args...)...)
}

func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

// document answers with text, and does not say how long that is.
func document(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }
}

// Going past a limit costs one source or entry, with a message that names the limit.
func limits(t *testing.T, vesper string) {
	t.Run("large feeds", func(t *testing.T) { largeFeeds(t, vesper) })
	t.Run("real large feeds", func(t *testing.T) { realLargeFeeds(t, vesper) })
	workIn(t)
	w := newWeb(t)
	w.set("/good.xml", atomFeed("Good", dated(1, day)))
	withBody := func(body string) http.HandlerFunc {
		return document(atomFeed("Bad", post{id: 2, body: body}, dated(3, day)))
	}
	deep := strings.Repeat("<a>", 600) + strings.Repeat("</a>", 600)
	for name, c := range map[string]struct {
		serve   http.HandlerFunc
		options string
		message string
		entries int // that are stored, with the good feed's
	}{
		"size":         {document(strings.Repeat(" ", 64<<20+1)), "", "max_feed_size", 1},
		"bomb":         {bomb(4096), "", "max_feed_size", 1},
		"time":         {drip, "feed_timeout = 200ms", "feed_timeout", 1},
		"redirects":    {loop, "", "10 redirects", 1},
		"entries":      {document("<rss><channel>" + numbered("<item><guid>%d</guid></item>", 50_001) + "</channel></rss>"), "", "50,?000 entries", 1},
		"empty items":  {document("<rss><channel>" + strings.Repeat("<item/>", 4_000_000) + "</channel></rss>"), "", "50,?000 entries|elements", 1},
		"events":       {document("BEGIN:VCALENDAR\n" + numbered("BEGIN:VEVENT\nUID:%d\nDTSTART:20260101\nEND:VEVENT\n", 50_001) + "END:VCALENDAR\n"), "", "50,?000 events", 1},
		"links":        {document("<html>" + numbered("<a href=%d></a>", 200_001)), "content_type = registry", "200,?000 links", 1},
		"one entry":    {withBody(strings.Repeat("word ", 8<<20/5+1)), "", "8 MiB", 2},
		"HTML nesting": {withBody(strings.Repeat("<div>", 513)), "", "512", 2},
		"stray tags":   {withBody(strings.Repeat("<div>", 500) + strings.Repeat("</x>", 700_000)), "", "limit on unclosed tags", 2},
		"XML nesting":  {document("<rss><channel><item><guid>2</guid>" + deep + "</item><item><guid>3</guid><title>3</title></item></channel></rss>"), "", "512", 2},
		"endless XML":  {document("<rss><channel><item><guid>2</guid>" + strings.Repeat("<a>", 5_000_000)), "", "512", 1},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.Need(t, "sh") // for ulimit
			w.setFault("/bad", c.serve)
			tree{"config.ini": fmt.Sprintf("[Planet]\nname = Limits\n[%s/good.xml]\n[%[1]s/bad]\n%s\n", w.URL, c.options)}.restore(t)
			cmd := capped(vesper, "spider")
			out, err := cmd.CombinedOutput()
			if err != nil || !regexp.MustCompile("/bad: .*("+c.message+")").Match(out) {
				t.Fatalf("%v, want a message with %q:\n%.500s", cmd.ProcessState, c.message, out)
			}
			if stored, _ := filepath.Glob("cache/entries/*/*.atom"); len(stored) != c.entries {
				t.Errorf("%d entries are stored, want %d", len(stored), c.entries)
			}
			t.Logf("%v of CPU time: %s", cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime(), out)
		})
	}
}

func TestRequestsAtOnce(t *testing.T) {
	for option, want := range map[string]int{"": 6, "host_connections = 2": 2, "spider_threads = 3": 3, "host_connections = 100": 100} {
		workIn(t)
		w, config := newWeb(t), "[Planet]\nname = Limits\n"+option+"\n"
		var mu sync.Mutex
		open, most, full := 0, 0, make(chan bool)
		release := sync.OnceFunc(func() { time.AfterFunc(30*time.Millisecond, func() { close(full) }) }) // time for one too many to come
		for i := range want + 4 {
			config += fmt.Sprintf("[%s/%d]\n", w.URL, i)
			w.setFault(fmt.Sprint("/", i), func(out http.ResponseWriter, r *http.Request) {
				mu.Lock()
				if open, most = open+1, max(most, open+1); open == want {
					release()
				}
				mu.Unlock()
				select {
				case <-full:
				case <-r.Context().Done():
				}
				mu.Lock()
				open--
				mu.Unlock()
				fmt.Fprint(out, atomFeed("Empty"))
			})
		}
		tree{"config.ini": config}.write(t, ".")
		_, err := run(start, running.Steps{Spider: true})
		check(t, err)
		mu.Lock()
		if most != want {
			t.Errorf("with %q there were %d requests at once, want %d", option, most, want)
		}
		mu.Unlock()
	}
}
