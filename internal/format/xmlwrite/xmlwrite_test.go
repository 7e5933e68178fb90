package xmlwrite

import (
	"encoding/xml"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestLayout(t *testing.T) {
	var w Writer
	w.Start("a", "set", "1", "empty", "")
	w.Element("b", "")
	w.Optional("c", "")
	w.Optional("d", "x < y")
	w.Markup("e", "<f/>")
	w.End()
	if want := "<a set=\"1\">\n<b/>\n<d>x &lt; y</d>\n<e><f/></e>\n</a>\n"; string(w.Buf) != want {
		t.Errorf("got %q, want %q", w.Buf, want)
	}
}

// Any text comes back from another parser as it was, less the characters that XML forbids.
func FuzzText(f *testing.F) {
	for _, text := range []string{"", `<a b="c">&amp;]]>'`, "\t\r\n", "\x00\x01\x1b\x7f", "é🌳\uFFFD", "\uFFFE\uFFFF", "\xff\xc3 \xed\xa0\x80"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := strings.Map(func(r rune) rune {
			if r < ' ' && !strings.ContainsRune("\t\r\n", r) || r == 0xFFFE || r == 0xFFFF {
				return -1
			}
			return r
		}, strings.ToValidUTF8(text, ""))
		var w Writer
		w.Element("a", text, "b", text)
		var got struct {
			Text string `xml:",chardata"`
			Attr string `xml:"b,attr"`
		}
		if err := xml.Unmarshal(w.Buf, &got); err != nil || got.Text != want || got.Attr != want || !utf8.Valid(w.Buf) {
			t.Errorf("%q reads as %+q, and %v; want %q", w.Buf, got, err, want)
		}
		// encoding/xml does not turn these into spaces in an attribute, as other parsers do.
		if attr := AppendAttr(nil, text); strings.ContainsAny(string(attr), "\t\r\n") {
			t.Errorf("the attribute %q has bare white space", attr)
		}
	})
}
