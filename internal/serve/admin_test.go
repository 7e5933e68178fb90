package serve

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/browsertest"
)

func newAdminRig(t *testing.T, lines ...string) *rig {
	r := newRig(t)
	r.write("password", "evening star\n")
	r.configure(append([]string{"admin_password_file = " + r.path("password")}, lines...)...)
	r.client.Jar, _ = cookiejar.New(nil)
	r.start()
	return r
}

func (r *rig) post(name string, form url.Values, headers ...string) reply {
	return r.send("POST", r.url+"/admin/"+name, form.Encode(), append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
}

func field(page, name string) string {
	_, value, _ := strings.Cut(regexp.MustCompile(`name="`+name+`" value="[^"]*`).FindString(page), `value="`)
	return value
}

func TestAdminInABrowser(t *testing.T) {
	t.Parallel()
	tab, dead := browsertest.New(t), newBlog(t, "")
	dead.answer(http.NotFound)
	b := newBlog(t, feedOf("", "Owls at dusk"))
	r := newAdminRig(t, dead.section(), "name = An Old Blog")
	look := func(name string) {
		for size, width := range map[string]int{"wide": 1280, "phone": 360} {
			tab.Resize(width, 1100)
			if browsertest.Eval[int](tab, "document.documentElement.scrollWidth") > width {
				t.Errorf("%s overflows at %d px", name, width)
			}
			if dir := os.Getenv("VESPER_SCREENSHOTS"); dir != "" {
				r.must(os.WriteFile(filepath.Join(dir, "admin-"+name+"-"+size+".png"), tab.Screenshot(), 0o666))
			}
		}
	}
	fill := func(selector, text, then string) {
		tab.Click(selector)
		tab.Press(text)
		tab.Click(selector + " + button")
		tab.Wait("!!document.querySelector('" + then + "')")
	}
	onSite := func() bool {
		tab.Open(r.url)
		return browsertest.Eval[bool](tab, "document.body.innerText.includes('Owls at dusk')")
	}

	tab.Open(r.url + "/admin")
	look("sign-in")
	fill("#password", "evening star", "#add")
	fill("#add", b.URL, "#confirm")
	look("preview")
	fill("#name", "", "#posts")
	look("overview")
	if !onSite() {
		t.Fatal("the post is not on the site")
	}
	tab.Open(r.url + "/admin/")
	tab.Click("#posts button")
	tab.Wait("!!document.querySelector('#hidden') && !document.querySelector('#posts')")
	if onSite() {
		t.Error("the hidden post is on the site")
	}
	if errs := tab.Errors(); len(errs) > 0 {
		t.Errorf("console: %q", errs)
	}
}

func TestAdminActions(t *testing.T) {
	t.Parallel()
	b := newBlog(t, feedOf("", "First post"))
	r := newAdminRig(t)
	r.post("sign-in", url.Values{"password": {"evening star"}})
	token := field(r.get("/admin/").body, "token")
	act := func(name, address, want string, headers ...string) string {
		t.Helper()
		got := r.post(name, url.Values{"token": {token}, "url": {address}}, headers...)
		page := r.get("/admin/" + strings.TrimPrefix(got.header.Get("Location"), "./")).body
		if !strings.Contains(page, want) || strings.Contains(page, "hush") {
			t.Fatalf("%s %q: want %q, and no password, in %s", name, address, want, page)
		}
		return page
	}

	before := r.read("config.ini")
	r.write("local.xml", feedOf("", "Local post"))
	for _, typed := range []string{r.path("local.xml"), "./local.xml", "file://" + r.path("local.xml"), "Planet", "http:local.xml", b.URL + "/]\nfilters = a.sh"} {
		act("preview", typed, "only http")
	}
	act("preview", b.URL, "own network", "X-Forwarded-For", "203.0.113.7")
	act("hide", "a\n[Planet]\nfilters = a.sh", "give one address")
	act("add", b.URL, "out of date")
	hide := url.Values{"token": {token}, "url": {"x"}}
	if got := []int{
		r.post("hide", url.Values{"url": {"x"}}).status,
		r.post("hide", hide, "Sec-Fetch-Site", "cross-site").status,
		r.post("hide", hide, "Origin", "https://other.example").status,
		r.get("/admin/hide?" + hide.Encode()).status,
	}; !slices.Equal(got, []int{403, 403, 403, 405}) || r.read("config.ini") != before || b.polls.Load() != 0 {
		t.Fatalf("refusals: %v, %d polls, config:\n%s", got, b.polls.Load(), r.read("config.ini"))
	}

	page := act("preview", strings.Replace(b.URL, "//", "//me:hush@", 1)+"/feed", "First post")
	r.post("add", url.Values{"token": {token}, "preview": {field(page, "preview")}, "name": {"Notes\nfilters = a.sh"}})
	if config := r.read("config.ini"); strings.Contains(config, "\nfilters") || !strings.Contains(config, "me:hush@") {
		t.Errorf("config:\n%s", config)
	}
	r.shows("First post", true)
	act("hide", linkOf("First post"), "is hidden")
	if why := r.get("/admin/why?url=" + linkOf("First post")).body; !strings.Contains(why, "hide list") {
		t.Errorf("why: %s", why)
	}
	act("unhide", linkOf("First post"), "no longer hidden")
	b.set(feedOf("", "Second post"))
	act("refresh", "", "Second post")
	act("remove", b.URL+"/feed", "No sources yet")
	if plan := r.get("/admin/expunge").body; !strings.Contains(plan, "Entries to delete: 2") {
		t.Errorf("plan: %s", plan)
	}
	act("expunge", "", "Entries expunged: 2")

	r.write("password", "another\n")
	if r.get("/admin/").status != 303 || r.post("hide", hide).status != 403 {
		t.Error("the session outlived its password")
	}
}
