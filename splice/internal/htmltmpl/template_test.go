package htmltmpl

import (
	"errors"
	"html/template"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var site = Vars{
	"name": Text("Planet Kiln"),
	"Items": Loop([]Vars{
		{
			"new_date": Text("May 1"), "link": Text("https://kiln.example/?p=1&q=2"), "content_language": Text("en"),
			"title": HTML("<em>Q</em>&amp;A"), "title_plain": Text("Q&A"), "content": HTML("<p>Cone 6<br>glaze&nbsp;tests</p>"),
		},
		{"title": HTML("No link")},
	}),
}

type themePage struct{ vars Vars }

func (p themePage) Venus() Vars { return p.vars }

// run executes a template, and checks that its native form writes the same.
func run(t testing.TB, tmpl *Template, vars Vars) string {
	t.Helper()
	var got, native strings.Builder
	if err := tmpl.Execute(&got, vars); err != nil {
		t.Fatal(err)
	}
	source, err := tmpl.Native()
	if errors.Is(err, ErrXML) {
		return got.String()
	}
	theme, err := template.New("theme").Funcs(Funcs()).Parse(source)
	if err == nil {
		err = theme.Execute(&native, themePage{vars})
	}
	if err != nil || native.String() != got.String() {
		t.Fatalf("the native form\n%s\nwrites %q, %v; want %q", source, &native, err, &got)
	}
	return got.String()
}

func render(t testing.TB, output, source string, vars Vars) string {
	t.Helper()
	tmpl, err := Parse(output+".tmpl", source, nil)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return run(t, tmpl, vars)
}

func TestFiles(t *testing.T) {
	for _, name := range []string{"index.html", "atom.xml"} {
		path := filepath.Join("testdata", "site", name)
		tmpl, err := Load(path + ".tmpl")
		if err != nil {
			t.Fatal(err)
		}
		want, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(want), run(t, tmpl, site)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestOutput(t *testing.T) {
	vars := Vars{
		"a": Text("A"), "zero": Text("0"), "qa": Text("Q&A"), "em": HTML("<em>Q</em>&amp;A"), "amp": HTML("Q&amp;A"),
		"url": Text("http://x.example/a b?c=d"), "chat": Text("xmpp:room@x.example?join"), "js": Text(" JavaScript:x()"),
		"lt": Text("<b>"), "say": Text(`"a", b`), "Rows": Loop([]Vars{{"n": Text("x")}, {"n": Text("y")}, {}}), "None": Loop(nil),
	}
	const loop = "<TMPL_LOOP Rows>%</TMPL_LOOP>"
	each := func(body string) string { return strings.Replace(loop, "%", body, 1) }
	for output, cases := range map[string][][2]string{
		"index.html": {
			{"", ""},
			{`<TMPL_VAR a><tmpl_var A><!-- TMPL_VAR a --><TMPL_VAR NAME="a"/><TMPL_VAR name='a' /><TMPL_VAR unknown>`, "AAAAA"},
			{"\uFEFFx\r\n  <TMPL_IF a>\r\ny ### why\r\n</TMPL_IF a>\r\n", "x\ny \n"},
			{`<TMPL_IF zero>1</TMPL_IF><TMPL_IF None>2<TMPL_ELSE>3</TMPL_IF><TMPL_UNLESS a>4<TMPL_ELSE>5</TMPL_IF>`, "135"},
			{`<TMPL_LOOP None>a<TMPL_ELSE>b</TMPL_LOOP><TMPL_LOOP rows>c</TMPL_LOOP>`, "bccc"},
			{each(`<TMPL_VAR __PASS__>/<TMPL_VAR __PASSTOTAL__> `), "1/3 2/3 3/3 "},
			{each(`<TMPL_VAR __FIRST__><TMPL_VAR __INNER__><TMPL_VAR __last__><TMPL_VAR __ODD__><TMPL_VAR __EVERY__2> `), "10010 01001 00110 "},
			{each(`[<TMPL_VAR a>|<TMPL_VAR a GLOBAL="1">]`), "[|A][|A][|A]"},
			{`<TMPL_IF a>` + each(`<TMPL_UNLESS a>n</TMPL_UNLESS>`) + `</TMPL_IF>`, "nnn"},

			{`<TMPL_VAR em> <TMPL_VAR lt> <TMPL_VAR amp ESCAPE=HTML> <TMPL_VAR qa escape="html">`, "<em>Q</em>&amp;A &lt;b&gt; Q&amp;A Q&amp;A"},
			{`<pre><TMPL_VAR em ESCAPE=1></pre>`, "<pre>&lt;em&gt;Q&lt;/em&gt;&amp;amp;A</pre>"},
			{`<title><TMPL_VAR em></title><i title="<TMPL_VAR em ESCAPE=HTML>">`, `<title>Q&amp;A</title><i title="Q&amp;A">`},
			{`<a href="<TMPL_VAR chat>"><a href="<TMPL_VAR js>">`, `<a href="xmpp:room@x.example?join"><a href="#">`},
			{`<a href="/v?u=<TMPL_VAR url ESCAPE=URL>">`, `<a href="/v?u=http%3A%2F%2Fx.example%2Fa&#43;b%3Fc%3Dd">`},
			{`<img width=<TMPL_VAR unknown> alt=<TMPL_VAR qa> border=0 src=a?b=c>`, `<img width="" alt="Q&amp;A" border=0 src="a?b=c">`},
			{`<h<TMPL_VAR zero> <TMPL_VAR unknown>>`, `<h0 >`},

			{`<input<TMPL_IF a> checked</TMPL_IF><TMPL_IF b> disabled</TMPL_IF><TMPL_IF a> id=x</TMPL_IF>>!`, `<input checked id="x">!`},
			{`<TMPL_IF a><a href="<TMPL_ELSE><b title="</TMPL_IF><TMPL_VAR js>">`, `<a href="#">`},
			{`<TMPL_IF b><a href="<TMPL_ELSE><b title="</TMPL_IF><TMPL_VAR js>">`, `<b title=" JavaScript:x()">`},
			{`<TMPL_IF a><i title="</TMPL_IF><TMPL_VAR em><TMPL_IF a>"></TMPL_IF>.`, `<i title="Q&amp;A">.`},
			{`<TMPL_IF b><i title="</TMPL_IF><TMPL_VAR em><TMPL_IF b>"></TMPL_IF>.`, `<em>Q</em>&amp;A.`},
			{`<a href="<TMPL_IF a>?q=<TMPL_ELSE>/</TMPL_IF><TMPL_VAR qa>">`, `<a href="?q=Q%26A">`},
			{`<TMPL_IF a><!--</TMPL_IF><p><TMPL_VAR lt></p><TMPL_IF a>--></TMPL_IF>`, `<!--<p>&lt;b&gt;</p>-->`},
			{`<a href="?x` + each(`<TMPL_IF n>&n=<TMPL_VAR n></TMPL_IF>`) + `">`, `<a href="?x&n=x&n=y">`},
			{`<a href="` + each(`<TMPL_VAR n>`) + `">`, `<a href="xy">`},
			{`<script>a=[` + each(`"<TMPL_VAR n>"<TMPL_UNLESS __LAST__>,</TMPL_UNLESS>`) + `]</script>`, `<script>a=["x","y",""]</script>`},
			{`<script src="<TMPL_VAR a>"></script><TMPL_VAR em>`, `<script src="A"></script><em>Q</em>&amp;A`},
			{`<script>document.write('<TMPL_VAR lt>')</script>`, `<script>document.write('\u0026lt\u003bb\u0026gt\u003b')</script>`},
			{`{<TMPL_VAR a>} <b id="{{{x}}">{{`, `{A} <b id="{{{x}}">{{`},
		},
		"page.php": {{`<?php echo "<TMPL_VAR say>" > 1 ?><TMPL_VAR lt>`, `<?php echo "&#34;a&#34;, b" > 1 ?>&lt;b&gt;`}},
		"a.txt":    {{`<TMPL_VAR em> <<TMPL_VAR lt>> <!-- x`, `Q&A <<b>> <!-- x`}},
		"a.csv":    {{`"<TMPL_VAR say>",<TMPL_VAR say>,<TMPL_VAR a>`, `"""a"", b","""a"", b",A`}},
		"a.json":   {{`{"a":"<TMPL_VAR say>","n":<TMPL_VAR Rows>,"b":<TMPL_VAR a>}`, `{"a":"\u0022a\u0022, b","n":3,"b":"A"}`}},
		"a.css":    {{`/* c */ a{content:"<TMPL_VAR lt>"}`, `/* c */ a{content:"\3c b\3e "}`}},
		"feed": {
			{`<rss ><title><TMPL_VAR qa ESCAPE=HTML>|<TMPL_VAR em></title></rss>`, `<rss ><title>Q&amp;A|Q&amp;A</title></rss>`},
		},
		"rss20.xml": {
			{`<description><TMPL_VAR amp ESCAPE=HTML>|<TMPL_VAR qa ESCAPE=HTML>|<TMPL_VAR lt></description>`, `<description>Q&amp;amp;A|Q&amp;A|&amp;lt;b&amp;gt;</description>`},
			{`<div xmlns="http://www.w3.org/1999/xhtml"><TMPL_VAR em></div>`, `<div xmlns="http://www.w3.org/1999/xhtml"><em>Q</em>&amp;A</div>`},
			{`<!DOCTYPE a [<!ENTITY me "I">]><a>&me;&copy;&nope;&#60;</a>`, `<!DOCTYPE a [<!ENTITY me "I">]><a>&me;©&amp;nope;&lt;</a>`},
		},
	} {
		for _, c := range cases {
			if got := render(t, output, c[0], vars); got != c[1] {
				t.Errorf("%s: %s\n got %s\nwant %s", output, c[0], got, c[1])
			}
		}
	}
}

func TestOwnTextIsKept(t *testing.T) {
	for _, source := range []string{
		`<!-- a --><!--><![if !IE]>1 < 2 <3<![endif]></ ><!doctype html>`,
		`<a href="x"" title="y"'><img src="a"/ alt="b"><p =x a<b>`,
		"<script><!--\ndocument.write('<script src=a></script>', /'/, `a`) // it's\n//--></script><p>",
		`<script type="text/template"><p>{{name}}</p></script><STYLE>a{/* b */}</STYLE >`,
		`<a onclick="f(/* why */ 1)" style="/* none */">`,
		`<p>unfinished <!-- comment`,
	} {
		if got := render(t, "index.html", source, nil); got != source {
			t.Errorf(" got %s\nwant %s", got, source)
		}
	}
}

func TestErrors(t *testing.T) {
	includes := map[string]string{"bad": "\n\n<TMPL_FOO>", "self": "<TMPL_INCLUDE self>", "js": "\n<a onclick=\"/[<TMPL_VAR a>]/\">"}
	include := func(name string) (string, error) {
		if source, ok := includes[name]; ok {
			return source, nil
		}
		return "", fs.ErrNotExist
	}
	inc := func(name string) string { return filepath.Join("inc", name) }
	for _, c := range [][3]string{
		{"a.html", "\n<TMPL_IF a>\n", "a.html:2: <TMPL_IF a> is never closed"},
		{"a.html", "### x\n</TMPL_LOOP>", "a.html:2: </TMPL_LOOP> belongs to no open block"},
		{"a.html", "<TMPL_IF a>\n</TMPL_LOOP>", "a.html:2: </TMPL_LOOP> cannot close the <TMPL_IF> of a.html:1"},
		{"a.html", "<TMPL_VAR>", "a.html:1: <TMPL_VAR> needs a name"},
		{"a.html", "\n<TMPL_VAR a</b>", "a.html:2: <TMPL_VAR lacks its closing >"},
		{"a.html", "<TMPL_INCLUDE bad>", inc("bad") + ":3: unknown directive <TMPL_FOO>"},
		{"a.html", "<TMPL_INCLUDE self>", inc("self") + ":1: cannot include self: it includes itself"},
		{"a.html", "\n<TMPL_INCLUDE gone>", "a.html:2: cannot include gone: file does not exist"},
		{"a.html", "<p>\n\n<TMPL_INCLUDE js>\n<p>\n<p>", inc("js") + ":2: values cannot be escaped safely here"},
		{"a.html", "<p>\n<a href=\"x>\n\n", "a.html:2: this tag or element is never closed"},
		{"a.html", "\n<TMPL_IF a><a b=\"</TMPL_IF>\n<p>", "a.html:2: one branch"},
		{"a.html", "\n<TMPL_LOOP A><a b=\"</TMPL_LOOP>", "a.html:2: <TMPL_LOOP A> starts and ends"},
		{"a.html", strings.Repeat("<TMPL_IF a>", 200), "past the limit of 100"},
		{"a.xml", "<a>\n<TMPL_VAR lines>\n<b>\n</a>", "a.xml:4: the output is not well-formed XML: element <b> closed by </a>"},
		{"a.xml", "<a/>\n<b/>", "a.xml:2: the output is not well-formed XML: <b> is a second root"},
		{"a.xml", "<a b='' b=''/>", "attribute b twice"},
		{"a.xml", "<a <TMPL_VAR lines>/>", "a.xml:1: <TMPL_VAR lines> is inside a tag"},
	} {
		var out strings.Builder
		tmpl, err := Parse(c[0], c[1], include)
		if err == nil {
			err = tmpl.Execute(&out, Vars{"lines": Text("1\n2\n3\n")})
		}
		if err == nil || !strings.Contains(err.Error(), c[2]) || out.Len() > 0 {
			t.Errorf("%q: wrote %q with error %v, want %s", c[1], &out, err, c[2])
		}
	}
}

func TestManyConditionalsInOneTag(t *testing.T) {
	source := "<a"
	for _, name := range strings.Fields("a b c d e f g h i j k l m n o p q r s t u v w x y z") {
		source += "<TMPL_IF " + name + "> " + name + "</TMPL_IF>"
	}
	source += ` href="<TMPL_VAR b>">`
	if got, want := render(t, "a.html", source, Vars{"b": Text("/"), "z": Text("1")}), `<a b z href="/">`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLongStretchCommentedOutByCondition(t *testing.T) {
	body := strings.Repeat("<p>some text</p>", 2000)
	source := "<TMPL_IF a><!--</TMPL_IF>" + body + "<TMPL_IF a>--></TMPL_IF>"
	if render(t, "a.html", source, Vars{"a": Text("1")}) != "<!--"+body+"-->" || render(t, "a.html", source, nil) != body {
		t.Error("the stretch has changed")
	}
}

func TestFacts(t *testing.T) {
	parse := func(included string) *Template {
		tmpl, err := Parse("a.html", `<TMPL_INCLUDE x><TMPL_LOOP Items><TMPL_VAR title><TMPL_VAR link GLOBAL=1></TMPL_LOOP>`,
			func(string) (string, error) { return included, nil })
		if err != nil {
			t.Fatal(err)
		}
		return tmpl
	}
	tmpl := parse("<TMPL_IF a><TMPL_VAR date></TMPL_IF>")
	for _, set := range []bool{false, true} {
		var page strings.Builder
		asked := false
		err := tmpl.Execute(&page, Vars{"a": flag(set), "date": Lazy(func() string { asked = true; return "today" })})
		if err != nil || asked != set || (page.String() == "today") != set {
			t.Errorf("with a = %v: asked = %v, page %q, error %v", set, asked, page.String(), err)
		}
	}
	if diff := cmp.Diff([]string{"a.html", filepath.Join("inc", "x")}, tmpl.Files()); diff != "" {
		t.Error(diff)
	}
	if empty := parse("").Fingerprint(); empty == tmpl.Fingerprint() || empty != parse("").Fingerprint() {
		t.Error("the fingerprint does not follow the include")
	}
}

func BenchmarkPage(b *testing.B) {
	tmpl, err := Load("testdata/site/index.html.tmpl")
	if err != nil {
		b.Fatal(err)
	}
	rows := make([]Vars, 60)
	for i := range rows {
		rows[i] = site["Items"].rows[0]
	}
	for b.Loop() {
		if err := tmpl.Execute(io.Discard, Vars{"Items": Loop(rows)}); err != nil {
			b.Fatal(err)
		}
	}
}
