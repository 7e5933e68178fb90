package display

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A post's height is reckoned in lines of prose on a wide screen, where it is least.
const (
	lineWidth  = 80 // characters
	linePixels = 29
	codeLine   = .7
	// pictureLines stands for a picture or player of unknown size, and is the most that any counts.
	pictureLines = 14
	// iconPixels is the size below which a picture is an icon, a badge or a counter.
	iconPixels = 100
)

// blockLines is what an element adds to its text: its margin, and the rest of its last line.
var blockLines = map[atom.Atom]float64{
	atom.P: 1, atom.Li: .6, atom.Dt: .5, atom.Dd: .5, atom.Br: .5, atom.Tr: 1, atom.Pre: 2, atom.Hr: 2,
	atom.H1: 2, atom.H2: 2, atom.H3: 2, atom.H4: 2, atom.H5: 2, atom.H6: 2, atom.Video: pictureLines,
}

// IsTaller reports whether what Body returned surely takes more than some lines. It reads no further than it must.
func IsTaller(body string, lines int) bool {
	room, inCode, closed := float64(lines), false, 0
	z := html.NewTokenizer(strings.NewReader(body))
	for kind := z.Next(); kind != html.ErrorToken && room >= 0; kind = z.Next() {
		switch t := z.Token(); {
		case t.DataAtom == atom.Details && kind == html.EndTagToken:
			closed, room = max(closed-1, 0), room-1
		case t.DataAtom == atom.Details && (closed > 0 || index(t, "open") < 0):
			closed++
		case closed > 0:
		case kind == html.TextToken && inCode:
			room -= codeLine * float64(strings.Count(t.Data, "\n"))
		case kind == html.TextToken:
			room -= float64(uniseg.StringWidth(strings.Join(strings.Fields(t.Data), " "))) / lineWidth
		case kind == html.EndTagToken:
			inCode = inCode && t.DataAtom != atom.Pre
		case t.DataAtom == atom.Img && !isIcon(t):
			room -= pictureHeight(t)
		case attribute(t, "class") == "v-player":
			room -= pictureLines
		default:
			inCode, room = inCode || t.DataAtom == atom.Pre, room-blockLines[t.DataAtom]
		}
	}
	return room < 0
}

func pictureHeight(img html.Token) float64 {
	if pixels, err := strconv.Atoi(attribute(img, "height")); err == nil {
		return min(float64(pixels)/linePixels, pictureLines)
	}
	return pictureLines
}

// iconClasses mark the pictures that stand in a line of text.
var iconClasses = strings.Fields("icon emoji wp-smiley custom-emoji emojione latex")

func isIcon(img html.Token) bool {
	for _, side := range []string{"width", "height"} {
		if pixels, err := strconv.Atoi(attribute(img, side)); err == nil && pixels < iconPixels {
			return true
		}
	}
	return slices.ContainsFunc(strings.Fields(attribute(img, "class")), func(class string) bool { return slices.Contains(iconClasses, class) })
}

// FirstPicture returns the address of the first picture that is no icon, and is not held in the address itself.
func FirstPicture(body string) string {
	z := html.NewTokenizer(strings.NewReader(body))
	for z.Next() != html.ErrorToken {
		t := z.Token()
		src := attribute(t, "poster")
		if t.DataAtom == atom.Img && !isIcon(t) {
			src = attribute(t, "src")
		}
		if src != "" && !strings.HasPrefix(src, "data:") {
			return src
		}
	}
	return ""
}

func index(t html.Token, name string) int {
	return slices.IndexFunc(t.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func attribute(t html.Token, name string) string {
	if i := index(t, name); i >= 0 {
		return t.Attr[i].Val
	}
	return ""
}
