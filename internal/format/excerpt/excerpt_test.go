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
