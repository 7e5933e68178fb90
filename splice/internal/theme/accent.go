package theme

import (
	"fmt"
	"image/color"

	"github.com/lucasb-eyer/go-colorful"
)

const accentSheet = "assets/accent.css"

// The grounds on which the built-in themes' links are hardest to read: the darkest of the light
// scheme, and the lightest of the dark one.
var (
	lightGround = colorful.Color{R: 0xf4 / 255., G: 0xf1 / 255., B: 0xec / 255.}
	darkGround  = colorful.Color{R: 0x24 / 255., G: 0x24 / 255., B: 0x35 / 255.}
)

// WCAG asks for a contrast of 4.5. Thin light letters on a dark ground need more to look as clear.
const (
	lightContrast = 4.8
	darkContrast  = 6.5
)

// accentCSS sets the built-in themes' variables to shades of one colour. Links have the colour
// itself wherever it can be read.
func accentCSS(accent color.Color) []byte {
	given, _ := colorful.MakeColor(accent)
	lightness, chroma, hue := given.OkLch()
	shade := func(lightness, maxChroma float64) string {
		return inGamut(lightness, min(chroma, maxChroma), hue).Hex()
	}
	legible := func(ground colorful.Color, least, step float64) string {
		c := given
		for l := lightness; contrast(c, ground) < least; l += step {
			c = inGamut(l, chroma, hue)
		}
		return c.Hex()
	}
	glow := min(max(lightness, .62), .76)
	const scheme = ":root { --accent: %s; --on-accent: %s; --ember: %[1]s; --night: %[3]s; --dusk: %s; --haze: %s; --glow: %s; }"
	return fmt.Appendf(nil, "/* Made from accent_color = %s. */\n%s\n@media screen and (prefers-color-scheme: dark) {\n  %s\n}\n", given.Hex(),
		fmt.Sprintf(scheme, legible(lightGround, lightContrast, -.005), "#fff", shade(.24, .07), shade(.38, .13), shade(.55, .17), shade(glow, .2)),
		fmt.Sprintf(scheme, legible(darkGround, darkContrast, .005), shade(.2, .04), shade(.17, .05), shade(.3, .1), shade(.48, .15), shade(glow-.1, .17)))
}

// inGamut gives up as much chroma as a screen needs it to. Clipping would change the hue.
func inGamut(lightness, chroma, hue float64) colorful.Color {
	for ; chroma > 0; chroma -= .002 {
		if c := colorful.OkLch(lightness, chroma, hue); c.IsValid() {
			return c
		}
	}
	return colorful.OkLch(lightness, 0, hue).Clamped()
}

// contrast is WCAG's ratio, from 1 to 21.
func contrast(a, b colorful.Color) float64 {
	_, ya, _ := a.Xyz()
	_, yb, _ := b.Xyz()
	return (max(ya, yb) + .05) / (min(ya, yb) + .05)
}
