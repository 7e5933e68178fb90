package display

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/text/unicode/bidi"
)

// Direction returns "ltr" or "rtl" for sanitized HTML. expected is the direction of its language.
//
// A feed's language is often its software's default, so the letters have a say. Right-to-left
// writing borrows many Latin names: where that is expected, one such letter in ten is enough.
// Elsewhere it takes most of them. Code does not count.
func Direction(sanitized, expected string) string {
	if expected != "rtl" && !strings.ContainsFunc(sanitized, isRightToLeft) {
		return "ltr"
	}
	left, right, code := 0, 0, 0
	z := html.NewTokenizer(strings.NewReader(sanitized))
	for kind := z.Next(); kind != html.ErrorToken; kind = z.Next() {
		if kind == html.TextToken && code == 0 {
			for _, r := range string(z.Text()) {
				if isRightToLeft(r) {
					right++
				} else if p, _ := bidi.LookupRune(r); p.Class() == bidi.L {
					left++
				}
			}
		} else if name, _ := z.TagName(); string(name) == "pre" || string(name) == "code" {
			if kind == html.StartTagToken {
				code++
			} else {
				code--
			}
		}
	}
	if right > left || expected == "rtl" && 9*right >= left {
		return "rtl"
	}
	return "ltr"
}

func isRightToLeft(r rune) bool {
	if r < 0x590 { // where Hebrew starts
		return false
	}
	p, _ := bidi.LookupRune(r)
	return p.Class() == bidi.R || p.Class() == bidi.AL
}
