// Package colors reads a colour as people write it in CSS.
package colors

import (
	"fmt"
	"image/color"
	"regexp"
	"strings"

	"github.com/lucasb-eyer/go-colorful"
	"golang.org/x/image/colornames"
)

var (
	hex = regexp.MustCompile(`^#?([0-9a-f]{3}|[0-9a-f]{6})$`)
	rgb = regexp.MustCompile(`^rgb\(\s*(\d+)[\s,]+(\d+)[\s,]+(\d+)\s*\)$`)
)

// Parse reads #0a7, #00aa77, either without its #, rgb(0, 170, 119), or a name such as teal.
func Parse(text string) (c color.RGBA, ok bool) {
	text, c.A = strings.ToLower(text), 0xff
	if m := hex.FindStringSubmatch(text); m != nil {
		parsed, err := colorful.Hex("#" + m[1])
		c.R, c.G, c.B = parsed.RGB255()
		return c, err == nil
	}
	if m := rgb.FindStringSubmatch(text); m != nil {
		_, err := fmt.Sscanf(strings.Join(m[1:], " "), "%d %d %d", &c.R, &c.G, &c.B)
		return c, err == nil
	}
	c, ok = colornames.Map[text]
	return c, ok
}
