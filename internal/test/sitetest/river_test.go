package sitetest

import (
	"fmt"
	"html"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/browsertest"
)

// mixed builds a planet of an essay, a microblog and a blog with many authors.
func mixed(t *testing.T) site {
	item := func(day int, title, link, author, body string) string {
		return fmt.Sprintf(`<item><title>%s</title><link>%s</link><author>%s</author><pubDate>2025-06-%02dT10:00:00Z</pubDate><description>%s</description></item>`,
			title, link, author, day, html.EscapeString(body))
	}
	paragraph := "<p>" + strings.Repeat("The mirror cools slowly after dark. ", 8) + "</p>"
	items := item(14, "Essay", "https://blog.example.org/essay", "", strings.Repeat(paragraph, 40)+`<p>The end, with <a href="https://blog.example.org/">a link</a>.</p>`) +
		item(13, "Middling", "https://blog.example.org/middling", "", strings.Repeat(paragraph, 8)) +
		item(12, "", "https://social.example.org/@owl/2", "", "<p>Clear skies tonight.</p>") +
		item(11, "", "https://social.example.org/@owl/1", "", "<p><strong>Inhaltswarnung:</strong> Spinnen</p><hr /><p>Acht Beine im Okular.</p>")
	for i := range 120 {
		items += item(1, fmt.Sprint("Note ", i), fmt.Sprint("https://blog.example.org/", i), fmt.Sprint("Observer number ", i/2), fmt.Sprint("Text ", i))
	}
	feed := filepath.Join(t.TempDir(), "mixed.rss")
	write(t, feed, `<rss version="2.0"><channel><title>Mixed</title><link>https://blog.example.org/</link>`+items+`</channel></rss>`)
	return build(t, "[Planet]\nname = Mixed\nitems_per_page = 4\npost_pages = all\n["+feed+"]\n")
}

func TestMixedRiver(t *testing.T) {
	t.Parallel()
	s, axe, tab := mixed(t), browsertest.NeedAxe(t), browse(t)
	const essay = `document.querySelector(".v-post").offsetHeight`
	tab.Resize(390, 800)
	tab.Open(s.url + "index.html")
	wantAccessible(t, tab, axe, ".v-content > p + p")
	tab.DisableScripts()
	tab.Open(s.url + "index.html")

	wantTrue(t, tab, essay+` > innerHeight && `+essay+` < 2 * innerHeight && document.querySelectorAll(".v-unfold").length === 1`)
	tab.Click(".v-unfold summary")
	wantTrue(t, tab, essay+` > 5 * innerHeight`)

	wantTrue(t, tab, `document.querySelector(".v-short").offsetHeight < 160`)
	wantFirst(t, tab, ".v-warning > *", "Inhaltswarnung: Spinnen")
	wantTrue(t, tab, `!document.querySelector(".v-warning p").checkVisibility()`)
	tab.Click(".v-warning summary")
	wantFirst(t, tab, ".v-warning p", "Acht Beine im Okular.")

	// A post's own page is not folded, and a list gives nothing away.
	tab.Open(s.url + s.find(t, "posts/*.html", "The end, with"))
	wantTrue(t, tab, essay+` > 5 * innerHeight && !document.querySelector(".v-unfold")?.checkVisibility()`)
	tab.Open(s.url + s.find(t, "sources/*.html", "Essay"))
	wantTrue(t, tab, `document.body.textContent.includes("Spinnen") && !document.body.textContent.includes("Acht Beine")`)

	wantTrue(t, tab, `document.querySelectorAll(".v-authors a").length > 50 && document.querySelector(".v-lines").offsetTop < innerHeight`)
}

func TestOlderSaysWhyItGoesBack(t *testing.T) {
	t.Parallel()
	s := build(t, "[Planet]\nname = Older\nnew_feed_items = 2\n[backlog.rss]\n")
	tab := browse(t)
	tab.Open(s.url + "page/older.html")
	wantTrue(t, tab, `!document.querySelector(".v-note")`)

	old := filepath.Join(t.TempDir(), "old.rss")
	write(t, old, `<rss version="2.0"><channel><title>Old</title><item><title>First light</title><pubDate>2005-01-01T10:00:00Z</pubDate></item></channel></rss>`)
	s = build(t, "[Planet]\nname = Older\nnew_feed_items = 2\n[backlog.rss]\n["+old+"]\n")
	tab.Open(s.url + "page/older.html")
	wantTrue(t, tab, `document.querySelector(".v-note").textContent.includes("starts again from the newest")`)
}
