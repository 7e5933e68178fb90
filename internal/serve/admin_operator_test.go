package serve

import (
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/browsertest"
)

// tells checks the note on the page, and its colour.
func (b browser) tells(class, want string) {
	b.t.Helper()
	b.reads("#note", want)
	if b.count("#note."+class) != 1 {
		b.t.Errorf("the note with %q is not %s", want, class)
	}
}

// signedIn starts a planet, and leaves the browser on the first page.
func (b browser) signedIn(t *testing.T, lines ...string) (browser, operator) {
	b.t = t
	r := newAdminRig(t).startAndSignIn(lines...)
	b.Open(r.url + "/admin/")
	b.fill("#password", "evening star", "#add")
	return b, r
}

func (b browser) open(r operator, page, name string) {
	b.t.Helper()
	b.Open(r.url + "/admin/" + page + "?url=" + url.QueryEscape(name))
}

// The browser is the operator's, and the rig's own client is a second one, in another tab.
func TestOperatorsDay(t *testing.T) {
	t.Parallel()
	axe, tab := browsertest.NeedAxe(t), browser{browsertest.New(t), t}

	t.Run("erase", func(t *testing.T) {
		ann, group := newBlog(t, feedOf("", "Alder", "Birch", "Cedar")), newBlog(t, feedOf("", "Alder", "Minutes"))
		b, r := tab.signedIn(t, ann.section(), "name = Ann", group.section(), "name = The group")
		r.untilBuilt("Cedar")
		r.untilBuilt("Minutes")
		b.follow(".v-menu [href=erase]", "#erase")
		b.fill("#erase", linkOf("Birch"), "#confirm")
		b.reads("#going", "Birch")
		b.follow("#confirm button", "#add")
		b.tells("v-ok", "Erased 1 post, “Birch”")
		if b.count("#hidden") != 0 {
			t.Error("what was erased can be unhidden")
		}
		_, line, _ := strings.Cut(r.read("config.ini"), "erased:")
		r.act("unhide", "erased:"+strings.Fields(line)[0], "v-failing")

		b.open(r, "remove", ann.URL+"/feed")
		b.reads("#staying", "Alder")
		b.inspect(axe, "remove")
		b.follow("#confirm p a", "#going")
		b.reads("#going", "2 posts")
		b.inspect(axe, "erase")
		ann.set(feedOf("", "Dogwood", "Alder", "Cedar"))
		r.act("refresh", ann.URL+"/feed", "v-ok")
		b.follow("#with-copies", "#going")
		b.tells("v-failing", "out of date")
		b.reads("#going", "Dogwood")
		b.follow("#with-copies", "#add")
		b.tells("v-ok", "1 copy in other feeds")
		r.sees(r.read("output/index.html"), "Minutes", "!Alder", "!Cedar")
		if b.count("#removed, #hidden") != 0 {
			t.Error("an erased member can be brought back")
		}
	})

	t.Run("members", func(t *testing.T) {
		ann, other := newBlog(t, feedOf("", "Alder")), newBlog(t, strings.ReplaceAll(feedOf("", "Jackpot"), "Field Notes", "Lucky Slots"))
		b, r := tab.signedIn(t, ann.section(), "name = Ann", "exclude = Advert")
		r.untilBuilt("Alder")
		b.follow("#sources [href^=remove]", "#confirm")
		b.follow("#confirm button", "#removed")
		b.follow("#removed button", "#source")
		b.tells("v-ok", "with all its options")
		r.sees(r.read("config.ini")+r.read("output/index.html"), "exclude = Advert", "Alder")

		browsertest.Eval[string](b.Tab, `document.querySelector("#day").value = "2020-01-31"`)
		b.follow("#day + button", "#confirm")
		b.reads("#going", "Alder")
		b.inspect(axe, "retire")
		r.sees(r.read("config.ini"), "!retired")
		b.follow("#confirm button", "#retired")
		r.sees(r.read("output/index.html"), "!Alder")
		b.inspect(axe, "retired")
		b.follow("#retired button", "#source")
		r.sees(r.read("output/index.html"), "Alder")

		b.fill("#to", other.URL+"/feed", "#confirm")
		b.reads("main", "Jackpot")
		b.reads("#confirm", "another blog")
		b.inspect(axe, "move")
		r.sees(r.read("config.ini"), "!formerly")

		spam := strings.NewReplacer("Field Notes", "Lucky Slots", "and so on", "every day")
		ann.set(spam.Replace(feedOf("", "Harmless")))
		r.act("refresh", ann.URL+"/feed", "held back")
		b.open(r, "source", ann.URL+"/feed")
		ann.set(spam.Replace(feedOf("", "Jackpot", "Harmless")))
		b.follow("#approve button", "#approve")
		b.tells("v-failing", "out of date")
		b.reads("#source", "Jackpot")
		r.sees(r.read("config.ini"), "!approved")
		b.follow("#approve button", "#source")
		b.tells("v-ok", "Approved Ann")
	})

	t.Run("truth", func(t *testing.T) {
		ann, dead := newBlog(t, feedOf("", "Alder", "Birch", "Cedar")), newBlog(t, "")
		settings := []string{"cache_keep_entries = 0", ann.section(), "exlude = Advert", dead.section(), "name = Bo", "filters = missing.py"}
		b, r := tab.signedIn(t, settings...)
		r.untilBuilt("Cedar")
		for _, junk := range []string{"Alder", ann.URL + "/feed"} {
			b.fill("#hide", junk, "#note")
			b.tells("v-failing", "nothing was changed")
		}
		r.sees(r.read("config.ini"), "!hide")
		b.reads("#warnings", "exlude")
		b.reads("#warnings", "missing.py")
		b.inspect(axe, "warnings")

		ann.set(feedOf("", "Alder", "Birch"))
		r.act("refresh", ann.URL+"/feed", "v-ok")
		b.Open(r.url + "/admin/expunge")
		ann.set(feedOf("", "Alder"))
		r.act("refresh", ann.URL+"/feed", "v-ok")
		browsertest.Eval[bool](b.Tab, `new Promise((done) => { const tab = open("expunge"); tab.onload = () => { tab.close(); done(true) } })`)
		b.follow("#confirm button", "#confirm")
		b.tells("v-failing", "out of date")
		b.follow("#confirm button", "#add")
		b.tells("v-ok", "Expunged 2 entries")
		b.Open(r.url + "/admin/expunge")
		r.submit("undo-expunge", r.shown("expunge"), "v-ok")
		b.follow("#undo button", "#note")
		b.tells("v-failing", "nothing was changed")

		b.follow("form[action=sign-out] button", "#password")
		b.Open(r.url + "/admin/sources?q=failing")
		b.fill("#password", "evening star", "#found")
		b.reads("#found", "1 of 2")
		b.reads("#sources ul", "Bo")

		good := r.read("config.ini")
		for _, slip := range [][2]string{{"/password", "/pasword"}, {"admin_password_file", "admin_pasword_file"}} {
			r.write("config.ini", strings.Replace(good, slip[0], slip[1], 1))
			r.until("the slip is noticed", func() bool { return strings.Contains(r.get("/admin/").body, "pasword") })
			b.Open(r.url + "/admin/")
			b.reads("#fault", "admin_password_file")
			r.write("config.ini", good)
			r.until("it is mended", func() bool { return !strings.Contains(r.get("/admin/").body, "pasword") })
		}

		r.inLoop(func(*loop) {
			r.must(os.RemoveAll(r.path("output")))
			r.write("output", "a file")
		})
		ann.set(feedOf("", "Elm", "Alder"))
		b.open(r, "source", ann.URL+"/feed")
		b.follow("#source button", "#note")
		b.tells("v-failing", "has not reached the site")
	})
}

func TestSignInLeadsOnlyToOwnPages(t *testing.T) {
	t.Parallel()
	r := newAdminRig(t).startAndSignIn()
	for to, want := range map[string]string{"why?url=a": "./why?url=a", "//other.example/": "./", "../..": "./", "hide?url=a": "./"} {
		if got := r.post("sign-in", url.Values{"password": {"evening star"}, "to": {to}}).header.Get("Location"); got != want {
			t.Errorf("%s leads to %s", to, got)
		}
	}
}
