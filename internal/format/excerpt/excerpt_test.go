package excerpt

import "testing"

func TestCut(t *testing.T) {
	for _, c := range []struct {
		html  string
		width int
		want  string
	}{
		{"<p>one  two&nbsp;</p>\n<hr>", 7, "<p>one  two&nbsp;</p>\n<hr>"},
		{"<p>one <b>two three</b> four</p>", 10, "<p>one <b>two…</b></p>"},
		{"<ul><li>one </li><li><i>three</i></li></ul>", 5, "<ul><li>one…</li></ul>"},
		{"a &lt;b&gt; &amp; c<br>d", 7, "a &lt;b&gt; &amp;…"},
		{"<p>今日は晴れ。明日は雨。</p>", 5, "<p>今日は晴…</p>"},
		{"<b>e\u0301e\u0301e\u0301</b>", 2, "<b>e\u0301e\u0301…</b>"},
		{`<svg><title>t</title><g/></svg><img src="a">x yz`, 3, `<svg><title>t</title><g/></svg><img src="a">x…`},
	} {
		if got := Cut(c.html, Options{Width: c.width, Ellipsis: "…"}); got != c.want {
			t.Errorf("Cut(%q, %d) = %q, want %q", c.html, c.width, got, c.want)
		}
	}
}

func TestACaptionGoesWithItsPicture(t *testing.T) {
	for fragment, want := range map[string]string{
		`<figure><img src="a"><figcaption>By <b>Bo</b></figcaption></figure><p>Text</p>`: "<figure></figure><p>Text</p>",
		`<div><img src="a"> <p class="wp-caption-text">By Bo</p></div>Text`:              "<div> </div>Text",
		`<img src="a"><figure><q>Text</q><figcaption>Bo</figcaption></figure>`:           "<figure><q>Text</q><figcaption>Bo</figcaption></figure>",
	} {
		if got := Cut(fragment, Options{Width: 100, Omit: []string{"img"}}); got != want {
			t.Errorf("Cut(%q) = %q, want %q", fragment, got, want)
		}
	}
}
