package serve

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/internal/planet/running"
	"github.com/vesper-planet/vesper/internal/test/browsertest"
	"github.com/vesper-planet/vesper/internal/test/testenv"
	"github.com/vesper-planet/vesper/internal/test/xmpptest"
)

// A browser is an operator's, on a rig's admin page.
type browser struct {
	*browsertest.Tab
	t *testing.T
}

// fill types into a field, clicks the button after it, and waits for what a selector matches.
func (b browser) fill(field, text, then string) {
	b.t.Helper()
	b.Click(field)
	b.Press(text)
	b.follow(field+" + button", then)
}

// follow clicks, and waits for a new page that has what a selector matches.
func (b browser) follow(click, then string) {
	b.t.Helper()
	browsertest.Eval[bool](b.Tab, "window.left = true")
	b.Click(click)
	b.Wait(fmt.Sprintf("!window.left && document.querySelector(%q)", then))
}

func (b browser) count(selector string) int {
	return browsertest.Eval[int](b.Tab, fmt.Sprintf("document.querySelectorAll(%q).length", selector))
}

func (b browser) reads(selector, want string) {
	b.t.Helper()
	if got := browsertest.Eval[string](b.Tab, fmt.Sprintf("document.querySelector(%q).innerText", selector)); !strings.Contains(got, want) {
		b.t.Errorf("%s reads %q, want %q", selector, got, want)
	}
}

// inspect checks a page on a phone and a desktop. It saves screenshots if VESPER_SCREENSHOTS names a folder.
func (b browser) inspect(axe browsertest.Axe, name string) {
	b.t.Helper()
	for _, width := range []int{360, 1280} {
		b.Resize(width, 1400)
		if browsertest.Eval[int](b.Tab, "document.documentElement.scrollWidth") > width {
			b.t.Errorf("%s overflows at %d px", name, width)
		}
		if dir := os.Getenv("VESPER_SCREENSHOTS"); dir != "" {
			if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("admin-%s-%d.png", name, width)), b.Screenshot(), 0o666); err != nil {
				b.t.Fatal(err)
			}
		}
	}
	if violations := b.Violations(axe, ""); len(violations) > 0 {
		b.t.Errorf("%s: %q", name, violations)
	}
}

func TestAdminWith800Sources(t *testing.T) {
	t.Parallel()
	axe, b, r := browsertest.NeedAxe(t), browser{browsertest.New(t), t}, newAdminRig(t)
	host, newcomer := newBlog(t, ""), newBlog(t, feedOf("", "Owls at dusk"))
	host.answer(func(w http.ResponseWriter, request *http.Request) {
		if n, _ := strconv.Atoi(path.Base(request.URL.Path)); n%13 == 12 {
			http.NotFound(w, request)
		} else {
			_, _ = io.WriteString(w, feedOf("", fmt.Sprint("Post ", n)))
		}
	})
	r.write("members.csv", "url,name\n"+host.URL+"/798,Łódź Żeglarz\n")
	sections := []string{"[members.csv]", "content_type = csv"}
	for n := range 798 {
		sections = append(sections, fmt.Sprintf("[%s/%d]\nname = Member %d", host.URL, n, n))
	}
	r.configureAdmin(sections...)
	r.run(running.Steps{Spider: true})
	r.start()

	b.Open(r.url + "/admin")
	b.inspect(axe, "sign-in")
	b.fill("#password", "evening star", "#add")
	b.inspect(axe, "overview")
	b.reads("#sources h2", "61 sources need attention")
	b.reads("#totals", "800 in all")
	if n, top := b.count("#sources li .v-failing"), browsertest.Eval[int](b.Tab, "document.querySelector('#posts').offsetTop"); n != b.count("#sources li") || n == 0 || top > 1600 {
		t.Errorf("%d failing sources come first, and the posts start %d px down", n, top)
	}
	b.follow("#more", "#found")
	first := b.count("#sources li")
	b.follow("[rel=next]", "[rel=prev]")
	if all := first + b.count("#sources li"); all != 61 || b.count("[rel=next]") != 0 {
		t.Errorf("the pages list %d sources", all)
	}

	b.follow("#totals a", "#found")
	b.fill("#filter", "ZEGLARZ", "#found")
	b.inspect(axe, "filter")
	b.reads("#sources ul", "From the reading list members.csv")
	if b.count("#sources li") != 1 || b.count("a[href^=remove]") != 0 {
		t.Error("the filter finds others too, or a list's member offers Remove")
	}
	b.Open(r.url + "/admin/")
	b.follow("#sources li button", "#source")
	b.reads("#note", "Member 12: it could not be read: 404")
	b.inspect(axe, "source")
	b.follow("a[href^=remove]", "#confirm")
	b.follow("#confirm button", "#add")
	b.reads("#sources h2", "60 sources need attention")

	b.fill("#add", newcomer.URL, "#confirm")
	b.inspect(axe, "preview")
	b.fill("#name", "", "#posts")
	b.reads("#note", "Added Field Notes")
	b.fill("#hide", linkOf("Owls at dusk"), "#hidden")
	b.reads("#hidden", "Owls at dusk")

	r.configureAdmin("items_per_page = many")
	b.Dark(true)
	b.Open(r.url + "/admin/expunge")
	b.reads("main > :first-child", "items_per_page")
	b.inspect(axe, "broken")
	if errs := b.Errors(); len(errs) > 0 {
		t.Errorf("console: %q", errs)
	}
}

// startNginx runs nginx in front of a rig, with the manual's config, and returns its address.
func startNginx(t *testing.T, r *rig) string {
	nginx := testenv.Need(t, "nginx", "/usr/sbin/nginx")
	manual, err := os.ReadFile("../../docs/serve.md")
	r.must(err)
	_, server, _ := strings.Cut(string(manual), "```nginx\n")
	server, _, _ = strings.Cut(server, "```")
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	r.must(err)
	r.must(free.Close())
	dir, address := t.TempDir(), free.Addr().String()
	xmpptest.Certificate(t, dir)

	config := "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += kind + "_temp_path " + kind + ";\n"
	}
	config += strings.NewReplacer("listen 443", "listen "+address, "/etc/ssl/planet", dir, "http://127.0.0.1:8080", r.url).Replace(server) + "}"
	r.must(os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(config), 0o666))
	cmd := exec.CommandContext(t.Context(), nginx, "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	cmd.Stderr = t.Output()
	r.must(cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the end of the test kills it
	r.until("nginx listens", func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
		return err == nil && conn.Close() == nil
	})
	return "https://" + address
}

func TestAdminBehindNginx(t *testing.T) {
	t.Parallel()
	r, blog := newAdminRig(t), newBlog(t, feedOf("", "Owls at dusk"))
	front := startNginx(t, r)
	b := browser{browsertest.New(t), t}
	b.AcceptSelfSigned()
	r.configureAdmin("link = "+front+"/planet/", blog.section())
	r.start()
	r.untilBuilt("Owls at dusk")

	b.Open(front + "/planet/admin")
	b.fill("#password", "evening star", "#posts")
	if got := browsertest.Eval[string](b.Tab, "location.href + ' ' + getComputedStyle(document.querySelector('.a-card')).display"); got != front+"/planet/admin/ grid" {
		t.Errorf("the address and the style are %q", got)
	}
	b.follow("#sources li button", "#source")
	b.reads("#note", "It was read")
	b.follow(".v-name a", "#posts")
	b.follow("#posts button", "#hidden")
	b.fill("#add", newBlog(t, feedOf("", "Next door")).URL, "#note")
	b.reads("#note", "own network")
	b.follow("#site", "main")
	if got := browsertest.Eval[string](b.Tab, "location.pathname + ' ' + document.body.innerText.includes('Owls at dusk')"); got != "/planet/ false" {
		t.Errorf("the site's address, and whether it shows the hidden post: %q", got)
	}
	b.Open(front + "/planet/admin/")
	b.follow("form[action=sign-out] button", "#password")
	b.Open(front + "/planet/admin/")
	if b.count("#password") != 1 {
		t.Error("still signed in")
	}
	if errs := b.Errors(); len(errs) > 0 {
		t.Errorf("console: %q", errs)
	}
}
