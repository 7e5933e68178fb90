package serve

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/vesper-planet/vesper/atomstore"
)

// configureAdmin is configure for a planet with an admin page.
func (r *rig) configureAdmin(lines ...string) {
	r.configure(append([]string{"admin_password_file = " + r.path("password")}, lines...)...)
}

func newAdminRig(t *testing.T) *rig {
	r := newRig(t)
	r.write("password", "evening star\n")
	r.client.Jar, _ = cookiejar.New(nil)
	return r
}

// An operator is signed in to a rig's admin page.
type operator struct {
	*rig
	token string
}

func (r *rig) startAndSignIn(lines ...string) operator {
	r.configureAdmin(lines...)
	r.start()
	r.post("sign-in", url.Values{"password": {"evening star"}})
	return operator{r, field(r.get("/admin/").body, "token")}
}

// submit posts a form, and returns the page that follows, whose note must match want.
func (o operator) submit(name string, form url.Values, want string, headers ...string) string {
	o.Helper()
	form.Set("token", o.token)
	got := o.post(name, form, headers...)
	page := o.get("/admin/" + strings.TrimPrefix(got.header.Get("Location"), "./")).body
	if note := regexp.MustCompile(`(?s)<p id="note".*?</p>`).FindString(page); !regexp.MustCompile(want).MatchString(note) || strings.Contains(page, "hush") {
		o.Fatalf("%s %v: want %q, and no password, in %q of %s", name, form, want, note, page)
	}
	return page
}

func (o operator) act(name, address, want string, headers ...string) string {
	o.Helper()
	return o.submit(name, url.Values{"url": {address}}, want, headers...)
}

// shown returns a form that is sent from a page as it is now.
func (o operator) shown(page string) url.Values {
	_, query, _ := strings.Cut(page, "?")
	form, _ := url.ParseQuery(query)
	form.Set("seen", field(o.get("/admin/"+page).body, "seen"))
	return form
}

// sees checks that a page has each text, or lacks it if that starts with "!".
func (r *rig) sees(page string, texts ...string) {
	r.Helper()
	for _, text := range texts {
		if text, lacks := strings.CutPrefix(text, "!"); strings.Contains(page, text) == lacks {
			r.Errorf("%q should be there: %v, in %s", text, !lacks, page)
		}
	}
}

func (r *rig) post(name string, form url.Values, headers ...string) reply {
	return r.send("POST", r.url+"/admin/"+name, form.Encode(), append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
}

func field(page, name string) string {
	_, value, _ := strings.Cut(regexp.MustCompile(`name="`+name+`" value="[^"]*`).FindString(page), `value="`)
	return value
}

func TestAdminActions(t *testing.T) {
	t.Parallel()
	b := newBlog(t, feedOf("", "First post"))
	r := newAdminRig(t).startAndSignIn("timezone = Asia/Tokyo")
	act, token := r.act, r.token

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

	page := act("preview", strings.Replace(b.URL, "//", "//me:hush@", 1)+"/feed", "^$")
	r.sees(page, "First post", "Warning: <bdi>nothing in a year")
	r.submit("add", url.Values{"preview": {field(page, "preview")}, "name": {"Notes\nfilters = a.sh"}}, "v-ok.*Added Notes.*1 more entry")
	if config := r.read("config.ini"); strings.Contains(config, "\nfilters") || !strings.Contains(config, "me:hush@") {
		t.Errorf("config:\n%s", config)
	}
	r.shows("First post", true)
	page = act("hide", linkOf("First post"), "v-ok.*First post")
	r.sees(r.get("/").body+r.read("output/index.html"), "!First post")
	_, hidden, _ := strings.Cut(page, `id="hidden"`)
	r.sees(hidden, ">First post<", " JST")
	r.sees(page, "!UTC")
	r.sees(r.get("/admin/why?url="+linkOf("First post")).body, "hide list")
	act("unhide", linkOf("First post"), "no longer hidden")
	r.sees(r.read("output/index.html"), "First post")

	b.set(feedOf("", "Second post", "First post"))
	r.sees(act("refresh", "", "v-ok.*1 more entry"), "Second post")
	r.sees(r.read("output/index.html"), "Second post")
	act("refresh", b.URL+"/feed", "v-ok.*as many entries as before")
	b.answer(http.NotFound)
	act("refresh", b.URL+"/feed", "v-failing.*could not be read: 404")
	act("refresh", "", "v-failing.*1 source could not be read")
	act("refresh", b.URL+"/other", "v-failing.*not a source")
	r.sees(act("preview", strings.Replace(b.URL, "//", "//me:hush@", 1)+"/typo", "404"), `value="`+b.URL+`/typo"`)
	r.sees(act("remove", b.URL+"/feed", "Removed"), "No sources yet")

	r.write("password", "another\n")
	if r.get("/admin/").status != 303 || r.post("hide", hide).status != 403 {
		t.Error("the session outlived its password")
	}
}

func TestAdminSaysWhyAnActionHasNoEffect(t *testing.T) {
	t.Parallel()
	b, newcomer := newBlog(t, feedOf("", "First post")), newBlog(t, feedOf("", "Hello"))
	rig := newAdminRig(t)
	rig.write("theme/assets/custom.css", "")
	rig.write("inbox/a.atom", entryOf("Our own"))
	settings := []string{"output_theme = " + rig.path("theme"), b.section(), "[inbox]", "content_type = atomstore"}
	r := rig.startAndSignIn(settings...)
	r.untilBuilt("First post")
	add := url.Values{"preview": {field(r.act("preview", newcomer.URL, "^$"), "preview")}}

	for cause, spoil := range map[string]func(){
		"items_per_page": func() { r.configureAdmin(append([]string{"items_per_page = many"}, settings...)...) },
		"footer.html":    func() { r.write("theme/parts/footer.html", "{{if") },
	} {
		spoil()
		before := r.read("config.ini")
		for _, page := range []string{"", "sources", "why", "expunge", "preview", "remove", "source?url=inbox"} {
			r.sees(r.get("/admin/"+page).body, "is broken", cause)
		}
		r.sees(r.get("/admin/sign-in").body, "is broken", "!"+cause)
		r.act("hide", linkOf("First post"), "v-failing.*nothing was changed")
		r.act("remove", b.URL+"/feed", "v-failing.*nothing was changed")
		r.submit("add", add, "v-failing.*nothing was changed")
		if r.read("config.ini") != before {
			t.Errorf("%s: the config was changed", cause)
		}
		r.configureAdmin(settings...)
		r.write("theme/parts/footer.html", "mended")
		r.sees(r.get("/admin/").body, `!id="fault"`)
	}

	r.write("output/kept-by-hand.html", `<a href="`+linkOf("First post")+`">First post</a>`)
	r.act("hide", linkOf("First post"), "v-failing.*may still show.*kept-by-hand.html")
	r.act("unhide", linkOf("First post"), "v-ok")

	store, err := atomstore.Open(r.path("cache"))
	r.must(err)
	var w *atomstore.Writer
	r.until("the lock is free", func() bool { w, err = store.Lock(); return err == nil })
	r.act("hide", linkOf("Our own"), "v-failing.*has not reached the site.*lock")
	r.must(w.Close())
	r.until("the site follows", func() bool { return !strings.Contains(r.read("output/index.html"), "Our own") })

	r.must(os.RemoveAll(r.path("inbox")))
	r.sees(r.act("hide", linkOf("First post"), "v-failing.*has not reached the site.*inbox"), "The site cannot be built")
	r.sees(r.act("remove", "inbox", "v-ok"), `!id="fault"`)
	r.sees(r.read("output/index.html"), "!First post")
}

func TestDoubleClickOnAddIsNoError(t *testing.T) {
	t.Parallel()
	b := newBlog(t, feedOf("", "First post"))
	r := newAdminRig(t).startAndSignIn()
	add := url.Values{"token": {r.token}, "preview": {field(r.act("preview", b.URL, "^$"), "preview")}}
	var clicks sync.WaitGroup
	for range 2 {
		clicks.Go(func() { r.post("add", add) })
	}
	clicks.Wait()
	r.sees(r.get("/admin/").body, "Added Field Notes", "!v-failing")
	r.submit("add", add, "v-failing.*out of date")
	if n := strings.Count(r.read("config.ini"), b.URL); n != 1 {
		t.Errorf("the config has the source %d times", n)
	}
}

func TestAdminMovesApprovesAndRetires(t *testing.T) {
	t.Parallel()
	old, moved := newBlog(t, feedOf("", "First post")), newBlog(t, feedOf("", "Second post", "First post"))
	rig := newAdminRig(t)
	rig.write("local.xml", feedOf("", "Local post"))
	r, from, to := rig.startAndSignIn(old.section(), "[local.xml]"), old.URL+"/feed", moved.URL+"/feed"
	r.untilBuilt("First post")
	move := func(from, to, want string, headers ...string) string {
		t.Helper()
		return r.submit("preview-move", url.Values{"url": {from}, "to": {to}}, want, headers...)
	}

	before, dead := r.read("config.ini"), newBlog(t, "")
	dead.answer(http.NotFound)
	r.sees(move(from, dead.URL, "v-failing.*404"), `value="`+dead.URL+`"`)
	move(from, r.path("local.xml"), "v-failing.*only http")
	move(from, to, "v-failing.*own network", "X-Forwarded-For", "203.0.113.7")
	move("local.xml", to, "v-failing.*command line")
	r.act("approve", from, "v-failing.*not held back")
	r.submit("retire", url.Values{"url": {from}, "day": {"soon\nfilters = a.sh"}}, "v-failing")
	if r.read("config.ini") != before || moved.polls.Load() != 0 {
		t.Fatalf("%d polls, config:\n%s", moved.polls.Load(), r.read("config.ini"))
	}

	r.sees(r.submit("move", url.Values{"preview": {field(move(from, to, "^$"), "preview")}}, "v-ok.*Moved.*1 more entry"), to+" · 2 entries")
	r.sees(r.read("config.ini"), "["+to+"]", "formerly = "+from)

	moved.set(strings.NewReplacer("Field Notes", "Lucky Slots", "and so on", "every day").Replace(feedOf("", "Jackpot")))
	r.sees(r.act("refresh", to, "v-failing.*held back"), `id="approve"`, "Lucky Slots")
	r.sees(r.get("/admin/").body, "1 source needs attention", ">Review<")
	r.shows("Jackpot", false)
	spam := strings.NewReplacer("Field Notes", "Lucky Slots", "and so on", "every day")
	moved.set(spam.Replace(feedOf("", "Jackpot", "A", "B", "C", "D", "E")))
	r.act("refresh", to, "held back")
	form := r.shown("source?url=" + to)
	moved.set(spam.Replace(feedOf("", "Jackpot", "A", "B", "C", "D", "E", "Beyond the sample")))
	r.submit("approve", form, "v-failing.*out of date")
	r.submit("approve", r.shown("source?url="+to), "v-ok.*Approved.*7 more entries")
	r.untilBuilt("Jackpot")

	r.sees(r.submit("retire", r.shown("retire?day=2020-01-31&url="+to), "v-ok.*Retired.*2020-01-31"), "v-retired")
	r.sees(r.read("output/index.html"), "!Jackpot", "Local post")
	r.act("refresh", to, "v-failing.*retired")
}

func TestAdminAddressesHoldNoKey(t *testing.T) {
	t.Parallel()
	const key = "Zk39fQxLmA7pT2vB8nR4"
	source := newBlog(t, feedOf("", "First post")).URL + "/feed?auth=" + key
	r := newAdminRig(t).startAndSignIn("[" + source + "]")
	r.untilBuilt("First post")
	link := regexp.MustCompile(`href="((?:source|remove|erase)\?[^"]*)`)
	follow := func(page string) {
		links := link.FindAllStringSubmatch(page, -1)
		if len(links) == 0 {
			t.Fatalf("no link in %s", page)
		}
		for _, m := range links {
			r.sees(m[1], "!"+key)
			r.sees(r.get("/admin/"+m[1]).body, source, `!id="note"`)
		}
	}
	follow(r.get("/admin/").body)
	follow(r.act("remove", source, "Removed"))
	next := r.post("undo-remove", url.Values{"url": {source}, "token": {r.token}}).header.Get("Location")
	r.sees(next, "source?", "!"+key)
	r.sees(r.get("/admin/"+strings.TrimPrefix(next, "./")).body, "with all its options", "Refresh")
}
