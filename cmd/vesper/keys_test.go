package main

import (
	"fmt"
	"html"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// keyPlaces are the parts of an address in which services put a key.
var keyPlaces = []string{
	"/feed/podcast/1234/private/KEY.rss", "/owa/calendar/jo@example.org/KEY/calendar.ics", "/published/2/KEY",
	"/public-calendars/KEY?export", "/private-KEY/basic", "/rss?auth=KEY", "/rss?user=jo&u=KEY&format=2", "/rss?token=KEY",
	"/rss?KEY", "/rss;session=KEY", "/rss#KEY", "/proxy?url=https%3A%2F%2Fclub.example%2FKEY%2Frss",
}

// leakyDocuments repeat their own address and their key wherever they can.
var leakyDocuments = map[string]string{
	"rss": `<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom"><channel><title>Feed KEY</title><link>SELF</link>
<description>For KEY</description><copyright>KEY</copyright><image><url>https://cdn.example/KEY/logo.png</url></image>
<atom:link rel="self" href="SELF"/>
<item><guid>https://club.example/ID?k=KEY</guid><title>Post ID of KEY</title><link>https://club.example/ID?s=KEY</link>
<author>Jo KEY</author><category>KEY</category><category>all</category><comments>https://club.example/KEY/talk</comments>
<source url="SELF">KEY</source><pubDate>1 Jun 2025 12:00:00 GMT</pubDate><enclosure url="https://cdn.example/ID.mp3?x=KEY" type="audio/mpeg"/>
<description><![CDATA[<p>Your key is KEY, <a href="SELF">SELF</a> <a href="?page=2">on</a> <img src="a.png" alt="KEY">
<a href="https://go.example/?to=ESCAPED">via</a>]]></description></item>
<item><title>Dropped KEY</title><link>https://club.example/KEY/dropped</link></item></channel></rss>`,
	"atom": `<feed xmlns="http://www.w3.org/2005/Atom"><id>tag:club.example,2025:KEY</id><title>Feed</title><icon>icon.png</icon>
<author><name>Jo</name><uri>https://club.example/?u=KEY</uri></author><link href="https://club.example/?u=KEY"/>
<entry><id>urn:KEY:ID</id><content>Post ID has only KEY</content><updated>2025-06-01T12:00:00Z</updated><link rel="related" title="KEY" href="#a"/></entry></feed>`,
	"ics": "BEGIN:VCALENDAR\nX-WR-CALNAME:Club KEY\nURL:SELF\nBEGIN:VEVENT\nUID:ID-KEY@club.example\nDTSTART:20250620T180000Z\nRRULE:FREQ=WEEKLY;COUNT=2\n" +
		"SUMMARY:Post ID of KEY\nLOCATION:Room KEY\nCATEGORIES:KEY\nURL:https://club.example/KEY/ID\nORGANIZER;CN=KEY:mailto:jo@example.org\nDESCRIPTION:From SELF\nEND:VEVENT\n" +
		"BEGIN:VEVENT\nUID:bad-KEY\nSUMMARY:Broken KEY\nDTSTART:never\nEND:VEVENT\nEND:VCALENDAR\n",
}

func TestNoKeyIsPublishedAnnouncedOrLogged(t *testing.T) {
	random := rand.New(rand.NewPCG(25, 1))
	newKey := func() string {
		const digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
		key, base := make([]byte, 24+random.IntN(20)), []int{16, 36, 62}[random.IntN(3)]
		for i := range key {
			key[i] = digits[random.IntN(base)]
		}
		return string(key)
	}
	type source struct{ address, key, kind string }
	var sources []source
	var runs atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var n int
		_, _ = fmt.Sscanf(r.URL.Path, "/%d/", &n) // every address starts with its number
		edition := string('a' + min(runs.Load()-1, 1))
		s := sources[n]
		switch {
		case s.kind == "failing":
			http.Error(w, s.key, http.StatusForbidden)
		case s.kind == "moved" && !strings.HasSuffix(r.URL.Path, "/new"):
			http.Redirect(w, r, fmt.Sprintf("/%d/%s/new", n, s.key), http.StatusMovedPermanently)
		default:
			kind, self := strings.Replace(s.kind, "moved", "rss", 1), s.address
			if kind != "ics" {
				self = html.EscapeString(self)
			}
			fmt.Fprint(w, strings.NewReplacer("KEY", s.key, "SELF", self, "ESCAPED", url.QueryEscape(s.address), " ID ", fmt.Sprintf(" %d%s ", n, edition),
				"/ID", fmt.Sprintf("/%d%s", n, edition), ":ID", fmt.Sprintf(":%d%s", n, edition)).Replace(leakyDocuments[kind]))
		}
	}))
	defer server.Close()

	config := "[Planet]\nname = Keys\nlink = https://planet.example/\nexclude = Dropped\npost_pages = all\npublish_registry = all\nitems_per_page = 200\n" +
		"output_theme = default\ntemplate_files = venus.html.tmpl rss10.xml.tmpl foafroll.xml.xslt\nannounce_command = announce.sh\n"
	for _, place := range keyPlaces {
		for _, kind := range []string{"rss", "atom", "ics", "failing", "moved"} {
			key := newKey()
			sources = append(sources, source{fmt.Sprintf("%s/%d%s", server.URL, len(sources), strings.Replace(place, "KEY", key, 1)), key, kind})
			config += "[" + sources[len(sources)-1].address + "]\nexclude_categorie = misspelt\n"
		}
	}
	dir := t.TempDir()
	for name, text := range map[string]string{
		"base.ini": "[Planet]\nname = Keys\n", "slip.ini": "[club.example/rss?auth=" + sources[0].key + "]\n[club.example:81/" + sources[1].key + "/rss]\n",
		"config.ini": config, "announce.sh": "cat >> output/announced\n",
		"venus.html.tmpl": "<TMPL_LOOP Channels><TMPL_VAR name> <TMPL_VAR url> <TMPL_VAR id> <TMPL_VAR link> <TMPL_VAR title> <TMPL_VAR subtitle> <TMPL_VAR logo> <TMPL_VAR message></TMPL_LOOP>" +
			"<TMPL_LOOP Items><TMPL_VAR id> <TMPL_VAR link> <TMPL_VAR title> <TMPL_VAR author> <TMPL_VAR content> <TMPL_VAR enclosure_href></TMPL_LOOP>",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	told := map[string]string{}
	for i, args := range []string{
		"-v", "-v --strict", "posts --json --since 2025-01-01", "status", "status --json",
		"why " + server.URL + "/none", "check --against base.ini --strict", "hide https://club.example/0b", "retire " + sources[0].address,
		"remove " + sources[1].address, "expunge --removed", "remove --undo " + sources[1].address, "erase " + sources[5].address, "-v config.ini slip.ini",
	} {
		runs.Add(1)
		out, err := exec.Command("vesper", strings.Fields(fmt.Sprintf("-C %s --now 2025-06-15T10:%02d:00Z %s", dir, i, args))...).CombinedOutput()
		if (err != nil) != strings.Contains(args, "strict") {
			t.Fatalf("%s: %v\n%s", args, err, out)
		}
		told["vesper "+args] = string(out)
	}
	output := os.DirFS(filepath.Join(dir, "output"))
	if err := fs.WalkDir(output, ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			var data []byte
			data, err = fs.ReadFile(output, name)
			told[name] = name + "\n" + string(data)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"index.html": "Post 0b of", "announced": "Post 0b of", "calendar.ics": "Post 2b of", "venus.html": "Post 1b has", "vesper -v": "403"} {
		if !strings.Contains(told[name], want) {
			t.Errorf("%s lacks %q", name, want)
		}
	}
	for name, text := range told {
		text = strings.ToLower(strings.ReplaceAll(text, "\r\n ", "")) // iCalendar folds its lines
		for _, s := range sources {
			// A cut may leave only the start of a key.
			if at := strings.Index(text, strings.ToLower(s.key[:12])); at >= 0 {
				t.Errorf("%s has the key of %s (%s): %q", name, s.address, s.kind, text[max(at-80, 0):at+12])
				break
			}
		}
	}
}
