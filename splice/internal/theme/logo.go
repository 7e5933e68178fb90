package theme

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/format/colors"
	"github.com/vesper-planet/vesper/internal/format/raster"
)

// A logo is a web address, or a path in the site.
type logo struct {
	link string
	// ground is "light" or "dark", whichever the logo needs behind it, or "none" if it has its own.
	ground func() string
}

var (
	svgStart = regexp.MustCompile(`(?s)^\x{feff}?(\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(\[.*?\])?\s*>)*<(\w+:)?svg[\s>]`)
	svgPaint = regexp.MustCompile(`(?i)\b(?:fill|stroke|stop-color)\s*[:=]\s*["']?([^"';}]+)`)
)

// readLogo adds a local logo to the files. What is no picture is not published, whatever its name.
func (l layer) readLogo(name string) (*logo, error) {
	if address.IsWeb(name) {
		return &logo{name, func() string { return "light" }}, nil
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	ending, ground := "svg", svgGround
	if !svgStart.Match(data) {
		picture, err := raster.Identify(data)
		if errors.Is(err, raster.ErrNotRaster) {
			return nil, errors.New("not an SVG, PNG, JPEG, GIF, WebP, AVIF, BMP or ICO picture")
		} else if err != nil {
			return nil, err
		}
		ending, ground = picture.Extension, rasterGround
	}
	path := "assets/planet-logo." + ending
	l[path] = file{name, data}
	return &logo{path, sync.OnceValue(func() string { return ground(data) })}, nil
}

// logoLink is the template function logo.
func (t *Theme) logoLink(root string) string {
	switch {
	case t.logo == nil:
		return ""
	case address.IsWeb(t.logo.link):
		return t.logo.link
	}
	return root + t.logo.link
}

func (t *Theme) logoGround() string {
	if t.logo == nil {
		return ""
	}
	return t.logo.ground()
}

// svgGround goes by the colours that a drawing names. With none, it is black.
func svgGround(data []byte) string {
	var inks []color.Color
	for _, paint := range svgPaint.FindAllSubmatch(data, -1) {
		if c, ok := colors.Parse(strings.TrimSpace(string(paint[1]))); ok {
			inks = append(inks, c)
		}
	}
	return groundFor(inks, 1)
}

// rasterGround goes by the pixels that border on a see-through part, since only those meet the ground.
func rasterGround(data []byte) string {
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil { // such as AVIF, of which only the header can be read
		return "light"
	}
	if p, ok := picture.(interface{ Opaque() bool }); ok && p.Opaque() {
		return "none"
	}
	var inks []color.Color
	box := picture.Bounds()
	for y := box.Min.Y; y < box.Max.Y; y++ {
		inside := false
		for x := box.Min.X; x < box.Max.X; x++ {
			c := picture.At(x, y)
			_, _, _, alpha := c.RGBA()
			if alpha >= 0x8000 && !inside {
				inks = append(inks, c)
			}
			inside = alpha >= 0x8000
		}
	}
	return groundFor(inks, .5)
}

// groundFor returns "dark" if at least a share of the inks would be lost on white.
func groundFor(inks []color.Color, share float64) string {
	const faint = 1.6 // a contrast that yellow has, and orange exceeds
	lost := 0
	for _, ink := range inks {
		if c, _ := colorful.MakeColor(ink); contrast(c, colorful.Color{R: 1, G: 1, B: 1}) < faint {
			lost++
		}
	}
	if lost > 0 && float64(lost) >= share*float64(len(inks)) {
		return "dark"
	}
	return "light"
}
