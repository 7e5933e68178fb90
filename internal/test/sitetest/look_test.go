package sitetest

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/browsertest"
	"github.com/vesper-planet/vesper/themes"
)

// The manual's custom.css is laid over a planet that has a logo and a colour too pale for text.
func TestOwnLook(t *testing.T) {
	t.Parallel()
	axe, tab := browsertest.NeedAxe(t), browse(t)
	manual, err := os.ReadFile(root + "/docs/themes.md")
	if err != nil {
		t.Fatal(err)
	}
	custom := regexp.MustCompile("(?s)```css\n(.*?)```").FindSubmatch(manual)[1]
	logo := filepath.Join(t.TempDir(), "logo.svg")
	write(t, logo, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 90"><path d="M0 0h900v90z"/></svg>`)
	tab.Resize(360, 740)
	for _, theme := range themes.Names() {
		s := build(t, "[Planet]\nitems_per_page = 2\naccent_color = gold\nlogo = "+logo+"\noutput_theme = "+theme, root+"/config.ini")
		write(t, filepath.Join(s.dir, "assets/custom.css"), string(custom))
		tab.Open(s.url + "index.html")
		wantTrue(t, tab, `document.querySelector(".v-logo").naturalWidth > 0 && document.documentElement.scrollWidth <= innerWidth`)
		skies := map[string]bool{}
		for range 2 {
			for _, dark := range []bool{false, true} {
				tab.Dark(dark)
				wantAccessible(t, tab, axe, ".v-content > *, .v-blogroll li + li")
				skies[browsertest.Eval[string](tab, `["", "::before"].map((part) => getComputedStyle(document.querySelector(".v-masthead"), part).backgroundImage).join()`)] = true
			}
			wantTrue(t, tab, `new Promise((done) => document.head.append(
				Object.assign(document.createElement("link"), {rel: "stylesheet", href: "assets/custom.css", onload: () => done(true)})))`)
		}
		if len(skies) != 4 {
			t.Errorf("%s: the header does not follow the variables: %v", theme, skies)
		}
	}
}
