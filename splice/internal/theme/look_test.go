package theme

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/vesper-planet/vesper/themes"
)

// variables returns the colours that a style sheet sets for the light scheme, and for the dark.
func variables(t *testing.T, css []byte) (schemes [2]map[string]colorful.Color) {
	setting := regexp.MustCompile(`--([a-z-]+): (#[0-9a-f]+);`)
	for i, part := range strings.SplitN(string(css), "prefers-color-scheme: dark", 2) {
		schemes[i] = map[string]colorful.Color{}
		for _, m := range setting.FindAllStringSubmatch(part, -1) {
			c, err := colorful.Hex(m[2])
			if err != nil {
				t.Fatal(err)
			}
			schemes[i][m[1]] = c
		}
	}
	return schemes
}

func TestEveryAccentIsLegible(t *testing.T) {
	files := load(t, Options{Name: "compact"}).files
	sheets := [][2]map[string]colorful.Color{variables(t, files["assets/style.css"].data), variables(t, files["assets/compact.css"].data)}
	for n := range 6 * 6 * 6 {
		given := color.RGBA{uint8(n / 36 * 51), uint8(n / 6 % 6 * 51), uint8(n % 6 * 51), 0xff}
		for scheme, made := range variables(t, accentCSS(given)) {
			white := colorful.Color{R: 1, G: 1, B: 1}
			pairs := [][2]colorful.Color{{made["on-accent"], made["accent"]}, {white, made["night"]}, {white, made["dusk"]}}
			for _, sheet := range sheets {
				for _, name := range []string{"paper", "card", "wash"} {
					pairs = append(pairs, [2]colorful.Color{made["accent"], sheet[scheme][name]})
				}
			}
			for _, p := range pairs {
				if ratio := contrast(p[0], p[1]); ratio < 4.5 {
					t.Errorf("%v, scheme %d: %s on %s has a contrast of %.2f", given, scheme, p[0].Hex(), p[1].Hex(), ratio)
				}
			}
		}
	}
	wantIn(t, string(accentCSS(color.RGBA{0x0b, 0x6e, 0x4f, 0xff})), "--accent: #0b6e4f;")
}

// square is a PNG of a square within a square.
func square(t *testing.T, outer, inner color.Color) string {
	picture := image.NewNRGBA(image.Rect(0, 0, 8, 8))
	draw.Draw(picture, picture.Rect, image.NewUniform(outer), image.Point{}, draw.Src)
	draw.Draw(picture, picture.Rect.Inset(2), image.NewUniform(inner), image.Point{}, draw.Src)
	var b bytes.Buffer
	if err := png.Encode(&b, picture); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestLogo(t *testing.T) {
	for _, c := range []struct{ data, ending, ground string }{
		{square(t, color.Transparent, color.Black), "png", "light"},
		{square(t, color.Transparent, color.White), "png", "dark"},
		{square(t, color.White, color.Black), "png", "none"},
		{`<svg><path d="M0 0h9v9z"/></svg>`, "svg", "light"},
		{`<svg fill="none"><path style="fill: #FFF;stroke:yellow"/></svg>`, "svg", "dark"},
		{`<svg><circle fill="#123"/><path fill="white"/></svg>`, "svg", "light"},
		{"\ufeff<?xml version=\"1.0\"?>\r\n<!-- x -->\r\n<!DOCTYPE svg [<!ENTITY a \"b\">]>\r\n<svg\r\n/>", "svg", "light"},
	} {
		th := load(t, Options{Logo: filepath.Join(folder(t, map[string]string{"Our Logo.JPG": c.data}), "Our Logo.JPG")})
		path := "assets/planet-logo." + c.ending
		wantIn(t, render(t, th.In([]string{"de"}), "index.html", "river"),
			`<link rel="icon" href="../`+path+`">`, `v-ground-`+c.ground+`" src="../`+path+`"`)
		if !slices.ContainsFunc(th.Assets(), func(a Asset) bool { return a.Path == path && string(a.Data) == c.data }) {
			t.Errorf("%q is not published as %s", c.data, path)
		}
	}
	remote := load(t, Options{Logo: "https://example.org/a.png"})
	wantIn(t, render(t, remote, "index.html", "river"), `src="https://example.org/a.png"`)
	if remote.Fingerprint() == load(t, Options{Logo: "https://example.org/b.png"}).Fingerprint() {
		t.Error("another address of the logo renders nothing anew")
	}
}

func TestLookWarnings(t *testing.T) {
	logos := folder(t, map[string]string{"b.svg": "<svg></svg>", "secret.png": "password <svg >"})
	own := folder(t, map[string]string{"parts/layout.html": "", "parts/header.html": ""})
	css := func(text string) string { return folder(t, map[string]string{"assets/custom.css": text}) }
	for want, o := range map[string]Options{
		"secret.png is left out: not an SVG":     {Logo: filepath.Join(logos, "secret.png")},
		"logo has no effect":                     {Dir: own, Logo: filepath.Join(logos, "b.svg")},
		"menu has no effect":                     {Dir: own, HasMenu: true},
		"accent_color has no effect":             {Dir: own, Accent: color.Black},
		"--accent is the same in light and dark": {Dir: css(":root { --accent: navy }")},
	} {
		th := load(t, o)
		wantIn(t, strings.Join(th.Warnings(), "\n"), want)
		if o.Dir == "" && len(th.Assets()) != len(load(t, Options{}).Assets()) {
			t.Errorf("%s was published", o.Logo)
		}
	}
	for _, name := range themes.Names() {
		dir := css(":root { --accent: light-dark(navy, cyan) }")
		if got := load(t, Options{Name: name, Dir: dir, Logo: filepath.Join(logos, "b.svg"), Accent: color.Black}).Warnings(); got != nil {
			t.Errorf("%s: %q", name, got)
		}
	}
}
