package htmltmpl

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/internal/format/xmltree"
	"github.com/vesper-planet/vesper/sanitize"
)

var awkward = []string{
	`"`, `'`, "`", " ", "\n", "<", ">", "&", "=", `\`, "-", "--", "-->", "]", "]]>", "?>", "\x01", "\uFFFE", "é", "😀", "${", "*/",
	"x", " onx=", "</script>", "</title>", "</textarea>", "</style>", "<b>", "<!--", "&nbsp;", "javascript:", "%27", ";", "(", "}",
}

// awkwardTexts returns texts made of the characters that end one thing or another.
func awkwardTexts() []string {
	texts := append([]string{""}, awkward...)
	r := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		var text strings.Builder
		for range 2 + r.IntN(5) {
			text.WriteString(awkward[r.IntN(len(awkward))])
		}
		texts = append(texts, text.String())
	}
	return texts
}

// eachOutput runs source, in which § stands for a variable, with each ESCAPE and awkward value.
func eachOutput(t *testing.T, output, source string, check func(harmless, got string)) {
	for _, escape := range []string{"NONE", "HTML", "URL"} {
		tmpl, err := Parse(output, strings.ReplaceAll(source, "§", "<TMPL_VAR v ESCAPE="+escape+">"), nil)
		if err != nil {
			t.Fatal(err)
		}
		execute := func(v Value) string {
			var out strings.Builder
			if err := tmpl.Execute(&out, Vars{"v": v}); err != nil {
				t.Fatalf("%s with %q: %v", source, v.text, err)
			}
			return out.String()
		}
		harmless := execute(Text("x"))
		for _, text := range awkwardTexts() {
			markup, err := sanitize.HTML(`<abbr title="`+html.EscapeString(text)+`">`+text, sanitize.Options{})
			if err != nil {
				t.Fatal(err)
			}
			check(harmless, execute(Text(text)))
			check(harmless, execute(HTML(markup)))
		}
	}
}

// shape lists the elements, attributes and comments that a browser finds in a page, and the
// punctuation of its code.
func shape(t *testing.T, page string) string {
	doc, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	code := func(s string) {
		for _, r := range s {
			if strings.ContainsRune("\"'`();{}$*\n", r) {
				b.WriteRune(r)
			}
		}
	}
	for n := range doc.Descendants() {
		switch {
		case n.Type == html.CommentNode:
			b.WriteString("<!>")
		case n.Type == html.ElementNode:
			b.WriteString("<" + n.Data)
		case n.Parent.Data == "script" || n.Parent.Data == "style":
			code(n.Data)
		}
		for _, a := range n.Attr {
			b.WriteString(" " + a.Key)
			if a.Key == "href" && strings.HasPrefix(strings.TrimSpace(a.Val), "javascript:") {
				code("*" + strings.ReplaceAll(a.Val, "%27", "'"))
			}
			if a.Key == "srcdoc" && strings.Contains(a.Val, "</script>") {
				b.WriteString("!")
			}
		}
	}
	return b.String()
}

func TestValuesStayInPlaceInHTML(t *testing.T) {
	for _, source := range []string{
		`<a title="§" id='§' class=§ lang=a§ data-x="§">`,
		`<a href="§§"><a href=§><a href="/§?§#§"><a href="javascript:f('§')">`,
		`<a onclick="f('§', §)" style="color: §"><iframe srcdoc="§"></iframe>`,
		`<title>§</title><textarea>§</textarea>`,
		`<!-- § --><!-- §§> --><?x § ?><![if §]>`,
		"<script>a('§', \"§\", `§`, §) /* § */ // § \n</script><style>a{b:'§';c:url(§)}</style>",
		`<script><!-- a("<script></script>", "§") --></script>`,
	} {
		eachOutput(t, "a.html", source+"<hr>", func(harmless, got string) {
			if shape(t, got) != shape(t, harmless) {
				t.Fatalf("%s\nwrites %s", source, got)
			}
		})
	}
}

func TestXMLIsWellFormed(t *testing.T) {
	const source = `<?x §?><r a="§" b='§'>§>&§<!--§§--><![CDATA[§§>]§]]><title>§</title><c type="xhtml">§</c><end/></r>`
	eachOutput(t, "a.xml", source, func(_, got string) {
		root, err := xmltree.Parse(got)
		if err != nil || len(root.Attrs) != 2 || root.Child("", "end") == nil {
			t.Fatalf("%s: %v", got, err)
		}
	})
}

func TestJSONKeepsText(t *testing.T) {
	for _, text := range awkwardTexts() {
		var got []string
		out := render(t, "a.json", `["<TMPL_VAR v>"]`, Vars{"v": Text(text)})
		if err := json.Unmarshal([]byte(out), &got); err != nil || len(got) != 1 || got[0] != text {
			t.Errorf("%q gives %s: %v", text, out, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`<TMPL_LOOP Items><a<TMPL_IF link> href="<TMPL_VAR link>"</TMPL_IF> b=<TMPL_VAR title>><!-- c --></TMPL_LOOP>`)
	f.Add(`<script>/* a */ "<TMPL_VAR name>"</script><title>{{</title><TMPL_UNLESS a><b c="<TMPL_ELSE><i d="</TMPL_IF>">`)
	f.Add(`<?xml version="1.0"?><a b="&nbsp;"><![CDATA[<TMPL_VAR name ESCAPE=URL>]]></a>`)
	f.Fuzz(func(t *testing.T, source string) {
		for _, name := range []string{"a.html", "a.js", "a.xml"} {
			tmpl, err := Parse(name, source, nil)
			if err == nil && name == "a.xml" {
				err = tmpl.Execute(new(strings.Builder), site)
			}
			if err == nil {
				run(t, tmpl, site)
			} else if !strings.HasPrefix(err.Error(), name+":") {
				t.Errorf("the error has no place: %v", err)
			}
		}
	})
}
