package sanitize_test

import (
	"testing"

	"github.com/vesper-planet/vesper/sanitize"
)

func TestInlineAndText(t *testing.T) {
	for _, c := range []struct{ in, inline, text string }{
		{"", "", ""},
		{"It's 2 > 1", "It&#39;s 2 &gt; 1", "It's 2 > 1"},
		{" a \n\t b\u00a0c ", "a b\u00a0c", "a b\u00a0c"},
		{"R&D &amp;lt; &eacute;", "R&amp;D &amp;lt; é", "R&D &lt; é"},
		{"a\x1b\u0092s\xff", "a’s\uFFFD", "a’s\uFFFD"},
		{`<a href="/x" id="y">a</a> <EM class="v-x" onclick="x()">b`, "a <em>b</em>", "a b"},
		{"<b> a <i>b</b> c</i></h2><b></b>", "<b>a <i>b</i></b> c", "a b c"},
		{"<p>a</p><p>b<br>c</p><table><tr><td>d<td>e", "a b c d e", "a b c d e"},
		{"a<script>x<b>y</script><style>z</style><!-- c -->b", "ab", "ab"},
		{"a<div hidden><div>x</div>y</div><iframe src=x />b", "ab", "ab"},
		{`a <img src="x" alt="<b>">`, "a &lt;b&gt;", "a"},
		{`a <img class="wp-smiley" alt="🙂">`, "a 🙂", "a 🙂"},
		{"<noscript><b>a</b></noscript>", "<b>a</b>", "a"},
		{"<![CDATA[a <b>]]>", "a &lt;b&gt;", "a <b>"},
		{"when a<b holds", "when a&lt;b holds", "when a<b holds"},
		{`cut <a href="https://bl`, "cut", "cut"},
		{"a<br" + numbered(" a%d", 2000) + ">b<script><i>x</script>c", "a bc", "a bc"},
	} {
		if got := sanitize.Inline(c.in, ""); got != c.inline {
			t.Errorf("Inline(%.80q) = %q, want %q", c.in, got, c.inline)
		}
		if got := sanitize.Text(c.in); got != c.text {
			t.Errorf("Text(%.80q) = %q, want %q", c.in, got, c.text)
		}
	}
}

func BenchmarkInline(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		sanitize.Inline("What the reader’s title usually looks like", "")
	}
}

func BenchmarkText(b *testing.B) {
	b.SetBytes(int64(len(benchmarkPost)))
	b.ReportAllocs()
	for b.Loop() {
		sanitize.Text(benchmarkPost)
	}
}
