package xhtml

import (
	"encoding/xml"
	"strings"
	"testing"
)

var cases = map[string]string{
	"":                                   "",
	"a&nbsp;&amp; <P>b<br>c<p>":          "a\u00a0&amp; <p>b<br/>c</p><p></p>",
	"<pre>\n\n a\tb\n</pre>":             "<pre>\n a\tb\n</pre>",
	"a<!-- -- -->\x1b]]>":                "a]]&gt;",
	"<script>a<b&&c</script>":            "<script>a&lt;b&amp;&amp;c</script>",
	"<noscript><img src=a></noscript>":   `<noscript><img src="a"/></noscript>`,
	`<o:p>a</o:p><p 1=a @b c:d e="f">`:   `a<p e="f"></p>`,
	`<p xmlns="x" xml:lang=en hidden>`:   `<p xml:lang="en" hidden=""></p>`,
	"<math><mi>a</mi></math>":            `<math xmlns="http://www.w3.org/1998/Math/MathML"><mi>a</mi></math>`,
	`<svg viewbox="0"><desc><b>a`:        `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0"><desc><b xmlns="http://www.w3.org/1999/xhtml">a</b></desc></svg>`,
	`<svg xmlns:xlink=x xlink:href="a">`: `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="a"/>`,
}

func TestFromHTML(t *testing.T) {
	for in, want := range cases {
		want = `<div xmlns="http://www.w3.org/1999/xhtml">` + want + "</div>"
		if got, err := FromHTML(in); got != want || err != nil {
			t.Errorf("FromHTML(%q)\n got %q, %v\nwant %q", in, got, err, want)
		}
	}
}

func TestTooDeep(t *testing.T) {
	if _, err := FromHTML(strings.Repeat("<div>", 600)); err == nil || !strings.Contains(err.Error(), "limit of 512") {
		t.Errorf("error is %v", err)
	}
}

func FuzzFromHTML(f *testing.F) {
	for in := range cases {
		f.Add(in)
	}
	f.Fuzz(func(t *testing.T, in string) {
		out, err := FromHTML(in)
		if err != nil {
			return
		}
		if err := xml.Unmarshal([]byte(out), new(struct{})); err != nil {
			t.Errorf("FromHTML(%q) = %q: %v", in, out, err)
		}
	})
}
