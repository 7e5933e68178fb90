package xmltree

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestWellFormed(t *testing.T) {
	for _, c := range []struct{ doc, want string }{
		{"\uFEFF<?xml version='1.1' encoding='koi8-r'?>\r\n<a>x\r\ny</a>\n", "<a>x\ny</a>"},
		{`<a>1<!-- c -->2<![CDATA[<&]]>&#x33;<?pi?>&apos;</a>`, `<a>12&lt;&amp;3'</a>`},
		{"<a b = '\"\n&#10;>'/>", `<a b="&quot; &#10;>"/>`},
		{`<a><param>x</param><p><p/></p></a>`, `<a><param>x</param><p><p/></p></a>`},
		{`<!DOCTYPE a [<!-- it's --><!ENTITY e "x>&f;"><!ENTITY f '&#233;'>]><a b="&f;">&e;</a>`, `<a b="é">x&gt;é</a>`},
		{`<!DOCTYPE a [<!ENTITY e SYSTEM "node.go">]><a>&e;</a>`, `<a/>`},
		{`<é xml:lang="fr"/>`, `<é xml:lang="fr"/>`},
	} {
		root, damage, err := Recover(c.doc)
		if got := root.XML(); got != c.want || damage != nil || err != nil {
			t.Errorf("%q: got %q, %v, %v; want %q", c.doc, got, damage, err, c.want)
		}
	}
}

var repairs = []struct{ doc, want, damage string }{
	{"junk<a/>", "<a/>", "line 1: text outside"},
	{"<br/><b>Warning</b>\n<?xml version='1.0'?><rss>x</rss>", "<rss>x</rss>", "after the root"},
	{"<a/><script>x</script>", "<a/>", "after the root"},
	{"<a>\n\nQ&A ?x=1&copy=2</a>", "<a>\n\nQ&amp;A ?x=1&amp;copy=2</a>", "starts no reference"},
	{"<a>\n1 < 2 <3 <j@x> a<b</a>", "<a>\n1 &lt; 2 &lt;3 &lt;j@x&gt; a&lt;b</a>", "line 2:"},
	{"<a>&eacute;&notes;</a>", "<a>é&amp;notes;</a>", "&eacute; is not declared"},
	{"<a>x\x00y\fz\uFFFE</a>", "<a>xy z</a>", "U+0000"},
	{"<a>\xff</a>", "<a>\uFFFD</a>", "badly encoded"},
	{"<a>&#8;&#55357;&#56832;</a>", "<a>😀</a>", "forbidden character"},
	{"<a>]]></a>", "<a>]]&gt;</a>", "outside a CDATA"},
	{"<a><b>x</p>y</B><c/></a>", "<a><b>xy</b><c/></a>", `end tag "p"`},
	{"<a><b>x<br>y</b></a>", "<a><b>x<br/>y</b></a>", `end tag "b"`},
	{"<a><item>1<item>2</a>", "<a><item>1</item><item>2</item></a>", `end tag "a"`},
	{"<a><item><b>1<item>2</item></a>", "<a><item><b>1</b></item><item>2</item></a>", `end tag "a"`},
	{"<a b=1 c d='x' d='y'><e f=2/></a>", `<a b="1" c="" d="x"><e f="2"/></a>`, "not in quotes"},
	{`<a><b c="x>y</b><d e="z"/></a>`, `<a><b c="x">y</b><d e="z"/></a>`, `in the value of "c"`},
	{"<a><b><![CDATA[x</b><b><![CDATA[y]]></b>&</a>", "<a><b>x</b><b>y</b>&amp;</a>", "starts no reference"},
	{"<dc:a/>", `<dc:a xmlns:dc="http://purl.org/dc/elements/1.1/"/>`, `prefix "dc"`},
	{"<a><b/><c d='", "<a><b/></a>", "cut off"},
	{`<!DOCTYPE a [<!ENTITY e "&e;&e;">]><a>x&e;</a>`, "<a>x</a>", "beyond the limit"},
}

func TestRepairs(t *testing.T) {
	for _, c := range repairs {
		root, damage, err := Recover(c.doc)
		if got := root.XML(); got != c.want || err != nil || !strings.Contains(fmt.Sprint(damage), c.damage) {
			t.Errorf("%q: got %q, %v, %v; want %q, %s", c.doc, got, damage, err, c.want, c.damage)
		}
		if _, err := Parse(c.doc); err == nil {
			t.Errorf("Parse accepts %q", c.doc)
		}
	}
}

func TestEveryCutIsMarked(t *testing.T) {
	const first, second = `<a><b>1</b>`, `<b c="d"><![CDATA[x]]>&amp;<!-- e --><f/></b>`
	for i := range len(second) {
		root, damage, _ := Recover(first + second[:i])
		if damage == nil || !root.CutOff || root.Children[0].CutOff {
			t.Errorf("cut at %d: %s, %v", i, root.XML(), damage)
		}
		if len(root.Children) > 1 && !root.Children[1].CutOff {
			t.Errorf("cut at %d: half an element is not marked", i)
		}
	}
}

func TestDepthCostsOnlyItsElement(t *testing.T) {
	for _, ends := range []int{0, 10000} {
		doc := "<a><b>" + strings.Repeat("<i>", 10000) + strings.Repeat("</i>", ends) + "</b><c/></a>"
		root, damage, _ := Recover(doc)
		if c := root.Child("", "c"); !errors.Is(damage, ErrTooDeep) || !root.Child("", "b").TooDeep || c == nil || c.TooDeep {
			t.Errorf("%d end tags: damage %v, sibling %v", ends, damage, c)
		}
	}
}

func TestNamespacesTravel(t *testing.T) {
	root, err := Parse(`<a xmlns="u" xmlns:p="v" xmlns:q="w"><b xmlns:p="x" p:c="1">y<p:d>z</p:d></b><p:e/></a>`)
	if err != nil {
		t.Fatal(err)
	}
	b := root.Child("u", "b")
	if got, want := b.XML(), `<b xmlns:p="x" p:c="1" xmlns="u" xmlns:q="w">y<p:d>z</p:d></b>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if b.Attr("x", "c") != "1" || b.Text() != "yz" || root.Child("v", "e") == nil {
		t.Errorf("wrong namespaces in %s", root.XML())
	}
	if none := root.Child("", "b"); none.Child("", "c").Text()+none.Attr("", "c")+none.XML() != "" {
		t.Error("a missing element is not empty")
	}
}

func FuzzRecover(f *testing.F) {
	for _, c := range repairs {
		f.Add(c.doc)
	}
	f.Fuzz(func(t *testing.T, doc string) {
		root, _, err := Recover(doc)
		if err != nil {
			return
		}
		again, err := Parse(root.XML())
		if err != nil || again.XML() != root.XML() {
			t.Fatalf("%q became %q, then %q, %v", doc, root.XML(), again.XML(), err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	body := strings.Repeat("&lt;p&gt;Some words about the week’s work, and a few more to fill the line.&lt;/p&gt;\n", 45)
	item := "<item>\n<title>A post</title>\n<guid isPermaLink='false'>1</guid>\n<description>" + body + "</description>\n</item>\n"
	doc := "<rss><channel>" + strings.Repeat(item, 20) + "</channel></rss>"
	b.SetBytes(int64(len(doc)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Parse(doc); err != nil {
			b.Fatal(err)
		}
	}
}
