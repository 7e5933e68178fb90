package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["blog"], scriptCommands["cron"], scriptCommands["everypost"] = changeBlog, runCron, checkEveryPost
}

// A world is the blogs of one script, and its time.
type world struct {
	sync.Mutex
	now     time.Time
	blogs   map[string]*blog
	offline bool
}

// A blog posts every forty days while it is awake, and lists its last five posts.
type blog struct {
	name, title, path string
	posts             []time.Time
	next              time.Time
	// answer is "" for the feed, and otherwise the verb that changed that.
	answer         string
	asleep, static bool
	from           int // the first post that it still has
	asked          int
}

var worlds sync.Map

func worldOf(ts *testscript.TestScript) *world {
	w, _ := worlds.LoadOrStore(ts, &world{now: time.Date(2025, 1, 1, 12, 0, 0, 0, time.UTC), blogs: map[string]*blog{}})
	return w.(*world)
}

// changeBlog is "blog NAME VERB". With "starts" and "moves", it sets the variable NAME to the
// feed's address, and OLD to the one before. "blog all offline" and "online" cut the planet off.
func changeBlog(ts *testscript.TestScript, _ bool, args []string) {
	w, name := worldOf(ts), args[0]
	w.Lock()
	defer w.Unlock()
	switch b, verb := w.blogs[name], args[1]; verb {
	case "starts", "moves":
		if b == nil {
			b = &blog{name: name, title: name + "'s blog", next: w.now.Add(-time.Duration(3671*(len(w.blogs)+1)) * time.Second)}
			w.blogs[name] = b
		}
		b.path += "/feed"
		server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) { w.serve(b, out, r) }))
		ts.Defer(server.Close)
		ts.Setenv("OLD", ts.Getenv(name))
		ts.Setenv(name, server.URL+b.path)
	case "offline", "online":
		w.offline = verb == "offline"
	case "vanishes", "flaps", "refuses":
		b.answer = verb
	case "lapses":
		b.answer, b.asleep = verb, true
	case "recovers":
		b.answer = ""
	case "sleeps", "wakes":
		b.asleep = verb == "sleeps"
	case "renames":
		b.title = "The new " + name
	case "restarts":
		b.title, b.from = "Something else by "+name, len(b.posts)
	case "changes-engine":
		b.static = true
	default:
		ts.Fatalf("a blog cannot do that")
	}
}

func (w *world) serve(b *blog, out http.ResponseWriter, r *http.Request) {
	w.Lock()
	defer w.Unlock()
	b.asked++
	switch {
	case w.offline:
		panic(http.ErrAbortHandler)
	case r.URL.Path != b.path:
		http.NotFound(out, r)
	case b.answer == "vanishes":
		out.WriteHeader(http.StatusNotFound)
	case b.answer == "flaps" && b.asked%2 == 0:
		out.WriteHeader(http.StatusBadGateway)
	case b.answer == "refuses":
		out.Header().Set("Retry-After", "7200")
		out.WriteHeader(http.StatusTooManyRequests)
	case b.answer == "lapses":
		fmt.Fprintf(out, `<rss version="2.0"><channel><title>%s</title><link>https://%s.example/</link>`, b.title, b.name)
		for i := range 20 {
			fmt.Fprintf(out, `<item><title>Casino %d</title><link>https://%s.example/win/%[1]d</link></item>`, b.asked*20+i, b.name)
		}
		fmt.Fprint(out, "</channel></rss>")
	default:
		fmt.Fprint(out, b.feed())
	}
}

func (b *blog) titleOf(post int) string { return fmt.Sprintf("%s writes, part %d", b.name, post) }

func (b *blog) feed() string {
	doc := fmt.Sprintf(`<rss version="2.0"><channel><title>%s</title><link>https://%s.example/</link>`, b.title, b.name)
	if b.from > 0 {
		doc += "<description>A fresh start</description>"
	}
	for i := len(b.posts) - 1; i >= max(b.from, len(b.posts)-5); i-- {
		link, date := fmt.Sprintf("https://%s.example/?p=%d", b.name, i), b.posts[i]
		text := fmt.Sprintf("This is what %s had to say the %d. time, in a good many words, and then some more.", b.name, i)
		if b.static {
			link, date, text = fmt.Sprintf("https://%s.example/posts/%d/", b.name, i), date.Truncate(24*time.Hour), text[:len(text)-18]+"…"
		}
		doc += fmt.Sprintf("<item><guid>%s</guid><link>%[1]s</link><title>%s</title><pubDate>%s</pubDate><description>%s</description></item>",
			link, b.titleOf(i), date.Format(time.RFC1123Z), text)
	}
	return doc + "</channel></rss>"
}

func (w *world) pass(d time.Duration) {
	w.Lock()
	defer w.Unlock()
	w.now = w.now.Add(d)
	for _, b := range w.blogs {
		for ; !b.next.After(w.now); b.next = b.next.AddDate(0, 0, 40) {
			if !b.asleep {
				b.posts = append(b.posts, b.next)
			}
		}
	}
}

// runCron is "cron RUNS INTERVAL". It sets the variable NOW, prints the mails that cron would send,
// and adds them to the file mails. No run may publish spam.
func runCron(ts *testscript.TestScript, _ bool, args []string) {
	w, runs, mails := worldOf(ts), 0, ""
	_, err := fmt.Sscan(args[0], &runs)
	ts.Check(err)
	interval, err := time.ParseDuration(args[1])
	ts.Check(err)
	for range runs {
		w.pass(interval)
		ts.Setenv("NOW", w.now.Format(time.RFC3339))
		ts.Check(ts.Exec("vesper", "--now", ts.Getenv("NOW")))
		if said := ts.ReadFile("stdout") + ts.ReadFile("stderr"); said != "" {
			mails += "MAIL " + ts.Getenv("NOW") + "\n" + said
		}
		absent(ts, false, []string{"Casino|/win/", "output"})
	}
	earlier, _ := os.ReadFile(ts.MkAbs("mails"))
	ts.Check(os.WriteFile(ts.MkAbs("mails"), append(earlier, mails...), 0o666))
	fmt.Fprint(ts.Stdout(), mails)
}

// checkEveryPost is "everypost FILE": a JSON feed has each post of each blog once, and no other.
func checkEveryPost(ts *testscript.TestScript, _ bool, args []string) {
	var feed struct{ Items []struct{ Title string } }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &feed))
	wrong := map[string]int{}
	for _, item := range feed.Items {
		wrong[item.Title]++
	}
	for _, b := range worldOf(ts).blogs {
		for i := range b.posts {
			wrong[b.titleOf(i)]--
		}
	}
	if maps.DeleteFunc(wrong, func(_ string, n int) bool { return n == 0 }); len(wrong) > 0 {
		ts.Fatalf("missing or doubled: %s", strings.Join(slices.Sorted(maps.Keys(wrong)), "; "))
	}
	fmt.Fprintln(ts.Stdout(), len(feed.Items), "posts")
}
