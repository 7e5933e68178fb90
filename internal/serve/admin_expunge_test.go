package serve

import (
	"net/url"
	"testing"
)

func TestAdminExpungesThroughTheBin(t *testing.T) {
	t.Parallel()
	b, leaver := newBlog(t, feedOf("", "Alder", "Birch", "Cedar")), newBlog(t, feedOf("", "Farewell"))
	r := newAdminRig(t).startAndSignIn("cache_keep_entries = 0", b.section(), leaver.section())
	r.untilBuilt("Cedar")
	r.untilBuilt("Farewell")
	r.submit("expunge", url.Values{}, "v-failing.*nothing was expunged")
	r.act("remove", leaver.URL+"/feed", "Removed")
	b.set(feedOf("", "Alder", "Birch"))
	r.act("refresh", "", "v-ok")

	r.sees(r.get("/admin/expunge").body, "in the bin for 30 days", "Only the removed sources", "!Undo")
	r.submit("expunge", r.shown("expunge?removed=only"), "v-ok.*Expunged 1 entry.*30 days")
	r.sees(r.read("output/index.html"), "Cedar")

	// What leaves its feed after the page was shown is not taken.
	r.sees(r.get("/admin/expunge").body, "!Only the removed sources", "Undo")
	form := r.shown("expunge")
	b.set(feedOf("", "Alder"))
	r.act("refresh", "", "v-ok")
	r.submit("expunge", form, "v-ok.*Expunged 1 entry")
	r.sees(r.read("output/index.html"), "Birch", "!Cedar")

	form = r.shown("expunge")
	r.submit("undo-expunge", form, `v-ok.*Brought back 1 entry\.`)
	r.submit("undo-expunge", form, "v-failing")
	r.sees(r.read("output/index.html"), "Cedar")
}
