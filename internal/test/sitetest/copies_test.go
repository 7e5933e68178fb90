package sitetest

import (
	"html"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/browsertest"
)

func TestCopiedPicturesAskNoOtherHost(t *testing.T) {
	t.Parallel()
	body := html.EscapeString(`<p><img src="HOST/600x300.png" alt="Plain"> <img src="HOST/601x300.png" width="300" alt="Halved"></p>
		<a href="HOST/2000x1000.png"><img src="HOST/602x300.png" srcset="HOST/1204x600.png 2x" alt="Sharp"></a>
		<picture><source type="image/png" srcset="HOST/603x301.png 603w" sizes="100vw"><img src="HOST/603x300.png" alt="Chosen"></picture>
		<img data-src="HOST/604x300.png" data-srcset="HOST/1208x600.png 2x" alt="Lazy"> <img srcset="HOST/605x300.png 1x" alt="No src">
		<video autoplay preload="auto" poster="HOST/606x300.png"><source src="HOST/a.webm"><track default src="HOST/a.vtt"></video>
		<audio autoplay src="HOST/a.ogg"></audio> <svg width="200" height="100"><image href="HOST/607x300.png" width="200" height="100"/></svg>
		<p>A chart <img src="HOST/chart.svg" alt="Frames a second" width="300"> and <a href="HOST/big"><img src="HOST/lost.png"></a>
		<video poster="HOST/lost.png" src="HOST/c.webm"></video>
		<iframe title="Saws" src="https://tube.example/videos/embed/a1"></iframe>`)
	feed := filepath.Join(t.TempDir(), "feed.xml")
	write(t, feed, strings.ReplaceAll(`<rss version="2.0" xmlns:m="http://search.yahoo.com/mrss/"><channel><title>Album</title>
		<image><url>HOST/32x32.png</url></image>
		<item><title>Mixed</title><link>HOST/mixed</link><description>`+body+`</description></item>
		<item><title>Enclosed</title><link>HOST/enclosed</link><enclosure url="HOST/608x300.png" type="image/png" length="1"/></item>
		<item><title>Lost</title><link>HOST/lost</link><enclosure url="HOST/lost.png" type="image/png" length="1"/></item>
		<item><title>Film</title><link>HOST/film</link><enclosure url="HOST/b.webm" type="video/webm" length="1"/><m:thumbnail url="HOST/609x300.png"/></item>
		<item><link>HOST/photo</link><m:content medium="image" url="HOST/610x300.png"/></item>
		</channel></rss>`, "HOST", pictureHost(t)))

	s, tab := build(t, "[Planet]\nname = Album\ncopy_images = true\nembed_hosts = tube.example\n["+feed+"]\n"), browsertest.New(t)
	tab.Open(s.url + "index.html")
	widths := browsertest.Eval[[]int](tab,
		`Promise.all([...document.images].map((p) => { p.loading = "eager"; return p.decode().then(() => p.naturalWidth) }))`)
	for _, want := range []int{600, 601, 602, 603, 604, 605, 608, 610} {
		if !slices.Contains(widths, want) {
			t.Errorf("the picture of %d pixels is not among %v", want, widths)
		}
	}
	wantTrue(t, tab, `[...document.querySelectorAll(".v-content img")].every((p) => p.hasAttribute("width") && p.hasAttribute("height"))`)
	wantTrue(t, tab, `document.querySelector("[alt=Halved]").height === 150 && !!document.querySelector(".v-player")`)
	wantTrue(t, tab, `document.querySelector("video[poster]").poster.includes("/planet/pictures/")`)
	if others := slices.DeleteFunc(tab.Requests(), func(address string) bool {
		return strings.HasPrefix(address, s.url) || strings.HasPrefix(address, "data:")
	}); len(others) > 0 {
		t.Errorf("the page asked for %q", others)
	}

	wantTrue(t, tab, `document.querySelector("a.v-picture").href.endsWith("/chart.svg") && !!document.querySelector("a > span.v-picture")`)
	tab.Click("span.v-picture")
	tab.Wait(`!document.querySelector(".v-picture") && location.href.endsWith("index.html")`)
	tab.Wait(`[...document.querySelectorAll(".v-no-picture")].some((e) => e.textContent === "Frames a second")`) // it was asked for, and its host has none
}
