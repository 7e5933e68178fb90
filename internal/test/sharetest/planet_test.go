package sharetest

import (
	"errors"
	"fmt"
	"html"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/xmpptest"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

// A world is a binary and the server that its planets use.
type world struct {
	binary string
	*xmpptest.Server
}

// A planet is a folder in which vesper runs. Its site is served on loopback.
type planet struct {
	t       testing.TB
	binary  string
	dir     string
	url     string
	account xmpp.Account
	// options are further lines of [Planet], and sources the sections after it.
	options, sources string
}

const (
	publishing = "xmpp_publish_service = " + xmpptest.Service + "\n"
	moved      = "xmpp_publish_service = " + xmpptest.OtherService + "\n"
	ownPosts   = "[posts]\ncontent_type = atomstore\nauthoritative = true\n"
)

func (w world) planet(t testing.TB, account string) *planet {
	p := &planet{t: t, binary: w.binary, dir: t.TempDir(), account: w.Account(t, account)}
	site := http.FileServer(http.Dir(p.path("output")))
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("If-Modified-Since") // a test changes a page twice in a second
		w.Header().Set("Cache-Control", "max-age=3600")
		site.ServeHTTP(w, r)
	}))
	t.Cleanup(web.Close)
	p.url = web.URL + "/"
	return p
}

func (w world) publisher(t testing.TB) *planet {
	p := w.planet(t, xmpptest.Publisher)
	p.options, p.sources = publishing, ownPosts
	return p
}

func (w world) subscriber(t testing.TB, account string, addresses ...string) *planet {
	p := w.planet(t, account)
	p.sources = sections(addresses...)
	return p
}

func sections(addresses ...string) string { return "[" + strings.Join(addresses, "]\n[") + "]\n" }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p *planet) path(name string) string { return filepath.Join(p.dir, filepath.FromSlash(name)) }

func (p *planet) write(name, text string) {
	check(p.t, os.MkdirAll(filepath.Dir(p.path(name)), 0o777))
	check(p.t, os.WriteFile(p.path(name), []byte(text), 0o666))
}

// read returns a file, or "" if there is none.
func (p *planet) read(name string) string {
	data, _ := os.ReadFile(p.path(name))
	return string(data)
}

func (p *planet) glob(pattern string) []string {
	names, err := fs.Glob(os.DirFS(p.dir), pattern)
	check(p.t, err)
	return names
}

// entry returns a post, whose text is in brackets so that shows can find it.
func entry(id, text string) string {
	return fmt.Sprintf(`<entry xmlns="http://www.w3.org/2005/Atom"><id>urn:post:%s</id><title>Post %[1]s</title>
<link href="https://blog.example.org/%[1]s"/><updated>2024-03-01T00:00:00Z</updated>
<content type="html">[[%s]]&lt;script>alert(1)&lt;/script></content></entry>`, id, text)
}

func (p *planet) post(id, text string) { p.write("posts/"+id+".atom", entry(id, text)) }
func (p *planet) unpost(id string)     { p.remove("posts/" + id + ".atom") }
func (p *planet) remove(name string)   { check(p.t, os.Remove(p.path(name))) }

var feedLink = regexp.MustCompile(`<link rel="xmpp.feed" href="([^"]+)"`)

// resource returns the address of a post's page, and of the node that it names.
func (p *planet) resource(id string) (page, node string) {
	p.t.Helper()
	for _, name := range p.glob("output/posts/*.html") {
		if text := p.read(name); strings.Contains(text, ">Post "+id+"<") && feedLink.MatchString(text) {
			return p.url + strings.TrimPrefix(name, "output/"), html.UnescapeString(feedLink.FindStringSubmatch(text)[1])
		}
	}
	p.t.Fatalf("no page for post %s names a node", id)
	return "", ""
}

func (p *planet) command(args ...string) *exec.Cmd {
	a := p.account
	p.write("config.ini", fmt.Sprintf("[Planet]\nname = Test\nlink = %s\nxmpp_jid = %s\nxmpp_server = %s\nxmpp_ca_file = %s\n%s%s",
		p.url, a.JID, a.Server, a.CAFile, p.options, p.sources))
	cmd := exec.Command(p.binary, args...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), "VESPER_XMPP_PASSWORD="+a.Password)
	return cmd
}

// exits runs vesper, which must end with a status, and returns what it printed.
func (p *planet) exits(status int, args ...string) string {
	p.t.Helper()
	cmd := p.command(args...)
	out, err := cmd.CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran || cmd.ProcessState.ExitCode() != status {
		p.t.Fatalf("vesper %s: %v, want status %d\n%s", args, err, status, out)
	}
	if strings.Contains(string(out), p.account.Password) {
		p.t.Errorf("vesper %s printed the password:\n%s", args, out)
	}
	return string(out)
}

// run is a run from cron in which no source may fail.
func (p *planet) run(args ...string) string {
	p.t.Helper()
	return p.exits(0, append([]string{"--strict"}, args...)...)
}

var postText = regexp.MustCompile(`\[\[(.*?)\]\]`)

// shown returns the texts of the posts on the front page, sorted.
func (p *planet) shown() string {
	var texts []string
	for _, match := range postText.FindAllStringSubmatch(p.read("output/index.html"), -1) {
		texts = append(texts, match[1])
	}
	slices.Sort(texts)
	return strings.Join(texts, " ")
}

func (p *planet) shows(want string) {
	p.t.Helper()
	if got := p.shown(); got != want {
		p.t.Fatalf("the page shows %q, want %q\n%s", got, want, p.exits(0, "status"))
	}
}

// runShows makes a run, after which the front page must show these posts.
func (p *planet) runShows(want string) {
	p.t.Helper()
	p.run()
	p.shows(want)
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

// keepsSecret looks for the password in all that vesper has written.
func (p *planet) keepsSecret() {
	p.t.Helper()
	check(p.t, fs.WalkDir(os.DirFS(p.dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.Contains(p.read(name), p.account.Password) {
			p.t.Errorf("the password is in %s", name)
		}
		if errors.Is(err, fs.ErrNotExist) { // a live planet's stage comes and goes
			return nil
		}
		return err
	}))
}

// subscriptions returns the service's list of an account's subscriptions.
func (w world) subscriptions(t testing.TB, account string) string {
	return w.Send(t, account, `<iq type="get" id="s" to="`+xmpptest.Service+`"><pubsub xmlns="http://jabber.org/protocol/pubsub"><subscriptions/></pubsub></iq>`)
}

func parseNode(t testing.TB, address string) xmpp.Node {
	t.Helper()
	n, err := xmpp.ParseNode(address)
	check(t, err)
	return n
}
