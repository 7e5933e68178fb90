package sanitize_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/internal/test/testenv"
	"github.com/vesper-planet/vesper/sanitize"
)

// The checker has lists of its own, so that a slip in the package's tables does not pass.
var (
	safeElements = map[string][]string{
		"": strings.Fields(`a abbr address aside audio b bdi bdo blockquote br caption
			cite code col colgroup dd del details dfn div dl dt em figcaption figure h1 h2 h3 h4 h5 h6
			hgroup hr i iframe img ins kbd li mark ol p picture pre q rp rt ruby s samp section small
			source span strong sub summary sup table tbody td tfoot th thead time tr track u ul
			var video wbr`),
		"svg": strings.Fields(`a circle clipPath defs desc ellipse g image line linearGradient marker mask
			path pattern polygon polyline radialGradient rect stop svg switch symbol text textPath title
			tspan use`),
		"math": strings.Fields(`annotation math menclose merror mfenced mfrac mi mlabeledtr mmultiscripts
			mn mo mover mpadded mphantom mprescripts mroot mrow ms mspace msqrt mstyle msub msubsup msup
			mtable mtd mtext mtr munder munderover none semantics`),
	}
	safeHTMLAttrs = strings.Fields(`abbr allowfullscreen alt aria-hidden aria-label cite class colspan
		controls data-lang datetime default dir headers height href hreflang id kind label lang loading
		loop media muted open playsinline poster preload referrerpolicy reversed role rowspan sandbox
		scope sizes span src srclang srcset start title type value width`)
	unsafeForeignAttr = regexp.MustCompile(`(?i)^(on.*|style|class|src|filter|cursor|.*:.*|attributeName|tabindex|autofocus)$`)
	freeText          = regexp.MustCompile(`^(aria-label|title|alttext|open|close|separators|d|points|.*ransform|href)$`)

	safeLink   = regexp.MustCompile(`^(#p-|(https?|ftp)://[^/?#@\\]+($|[/?#])|(mailto|xmpp|tel|sms|sips?|geo|webcals?|gemini|gopher|finger|magnet|ircs?|matrix|news|nntp|ftps|sftp|git|svn|rsync|rtsp|ip[fn]s):)`)
	safeMedia  = regexp.MustCompile(`^(https?://[^/?#@\\]+($|[/?#])|data:image/(a?png|jpe?g|gif|webp|avif|bmp);base64,)`)
	safePaint  = regexp.MustCompile(`(?i)^([^(\\]*|(rgb|hsl)a?\([^(\\]*|url\(#p-[^(\\]*)$`)
	themeClass = regexp.MustCompile(`(?i)(^|\s)v-`)
	forbidden  = regexp.MustCompile(`[\x00-\x08\x0B-\x1F\x{80}-\x{9F}\x{FFFE}\x{FFFF}]`)
	startTag   = regexp.MustCompile(`<([a-zA-Z0-9]+)|</([a-zA-Z0-9]+)`)
)

func attrIsSafe(n *html.Node, a html.Attribute) bool {
	isHTML, isForeign := slices.Contains(safeHTMLAttrs, a.Key), !unsafeForeignAttr.MatchString(a.Key)
	if n.Data == "svg" && a.Key == "class" {
		return a.Val == "icon"
	}
	if n.Data == "a" { // it may have what either HTML's or SVG's may
		isHTML, isForeign = isHTML || isForeign, isHTML || isForeign
	}
	if a.Namespace != "" || n.Namespace == "" && !isHTML || n.Namespace != "" && !isForeign {
		return false
	}
	switch {
	case a.Key == "id" || a.Key == "name":
		return strings.HasPrefix(a.Val, "p-")
	case a.Key == "class":
		return !themeClass.MatchString(a.Val)
	case a.Key == "src" && n.Data == "iframe":
		host, ok := strings.CutPrefix(strings.ToLower(a.Val), "https://")
		return ok && slices.Contains(sanitize.DefaultEmbedHosts(), strings.TrimSuffix(host[:strings.IndexAny(host+"/", "/?#")], ":443")) &&
			slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "sandbox" })
	case a.Key == "src" || a.Key == "poster" || a.Key == "href" && n.Data == "image":
		return safeMedia.MatchString(a.Val)
	case a.Key == "srcset":
		return !slices.ContainsFunc(strings.Split(a.Val, ", "), func(s string) bool { return !safeMedia.MatchString(s) })
	case a.Key == "cite" || a.Key == "href" && n.Data == "a":
		return safeLink.MatchString(a.Val)
	case a.Key == "href":
		return strings.HasPrefix(a.Val, "#p-")
	}
	return n.Namespace == "" || freeText.MatchString(a.Key) || safePaint.MatchString(a.Val)
}

// A wrapper is a theme's markup around the output. Its innermost element has the id "in".
type wrapper struct{ before, after string }

var (
	bodyWrappers = []wrapper{
		{`<main><article><div id="in">`, `</div>.</article></main>`},
		{`<ul><li><div id="in">`, `</div>.</li></ul>`},
		{`<dl><dd><div id="in">`, `</div>.</dd></dl>`},
		{`<table><tbody><tr><td><div id="in">`, `</div>.</td></tr></tbody></table>`},
	}
	titleWrapper = wrapper{`<h2><a><b id="in">`, `</b>.</a></h2>`}
)

// check parses a page that holds out, and says what is wrong with it.
func (w wrapper) check(out string, scripting bool) error {
	if !utf8.ValidString(out) || forbidden.MatchString(out) {
		return fmt.Errorf("forbidden character")
	}
	const start, end = "<!DOCTYPE html><html><head></head><body>", "</body></html>"
	page, err := html.ParseWithOptions(strings.NewReader(start+w.before+out+w.after+end), html.ParseOptionEnableScripting(scripting))
	if err != nil {
		if strings.Count(out, "</") > 500 {
			return nil // the wrapper took it past the parser's depth
		}
		return err
	}
	var in *html.Node
	for in = range page.Descendants() {
		if len(in.Attr) > 0 {
			break
		}
	}
	tags, err := checkContent(in, make(map[string]bool))
	if err != nil {
		return err
	}
	if written := strings.Join(startTag.FindAllString(out, -1), ""); !strings.EqualFold(tags, written) {
		return fmt.Errorf("the parser read %s as %s", written, tags)
	}
	in.FirstChild, in.LastChild = nil, nil
	var rest strings.Builder
	if err := html.Render(&rest, page); err != nil {
		return err
	}
	if rest.String() != start+w.before+w.after+end {
		return fmt.Errorf("the wrapper became %s", rest.String())
	}
	return nil
}

// checkContent returns the start and end tags of what is inside parent.
func checkContent(parent *html.Node, ids map[string]bool) (string, error) {
	var tags strings.Builder
	for n := range parent.ChildNodes() {
		if n.Type == html.TextNode {
			continue
		}
		if n.Type != html.ElementNode || !slices.Contains(safeElements[n.Namespace], n.Data) {
			return "", fmt.Errorf("element %s %q", n.Namespace, n.Data)
		}
		for _, a := range n.Attr {
			isID := a.Key == "id" || a.Key == "name"
			if !attrIsSafe(n, a) || isID && ids[a.Val] {
				return "", fmt.Errorf("attribute %s=%q on %s", a.Key, a.Val, n.Data)
			}
			ids[a.Val] = ids[a.Val] || isID
		}
		inner, err := checkContent(n, ids)
		if err != nil {
			return "", err
		}
		tags.WriteString("<" + n.Data + inner)
		if !slices.Contains([]string{"br", "col", "hr", "img", "source", "track", "wbr"}, n.Data) {
			tags.WriteString("</" + n.Data)
		}
	}
	return tags.String(), nil
}

// checkSafe returns the sanitized input, or "" if that was refused.
func checkSafe(t *testing.T, in string) string {
	t.Helper()
	title := sanitize.Inline(in, post.Base)
	if err := titleWrapper.check(title, true); err != nil {
		t.Fatalf("Inline: %v\n in %q\nout %q", err, in, title)
	}
	out, err := sanitize.HTML(in, post)
	if err != nil {
		return ""
	}
	for i, w := range bodyWrappers {
		if err := w.check(out, i%2 == 0); err != nil {
			t.Fatalf("HTML: %v\n in %q\nout %q", err, in, out)
		}
	}
	return out
}

func FuzzHTML(f *testing.F) {
	for _, c := range htmlCases(f) {
		f.Add(c.in)
	}
	f.Fuzz(func(t *testing.T, in string) { checkSafe(t, in) })
}

func TestTagSoupIsSafeAndStable(t *testing.T) {
	names := strings.Fields(`a a b p p div li ul dd dl h1 h2 pre code table tr td caption col svg svg math
		mi mtext mglyph annotation-xml foreignObject title desc use g image img source picture video
		iframe object embed button form input select option noscript template style ruby rt rb nobr font
		marquee br span main xmp details center label script blockquote ol mjx-container lite-youtube canvas`)
	attrs := []string{
		"", "", "", "", " id=x", " name=y", " href=#x", " href=#y id=y", " href=javascript:x", " src=a", " data-src=b",
		" xlink:href=#x", " fill=url(#x)", ` class="highlight v-a k"`, " encoding=text/html", " hidden", "/",
		" src=//youtube.com/v", " headers=x", " srcset='a 1x'", " type=checkbox disabled", " width=1 height=1",
		" viewBox='0 0 512 512'", " class=icon", " class=katex", " class=math", " class=line", " class=gutter", " type=math/tex",
		" role=button", " align=center", " src=a width=200", " data-url=//h/", " videoid=a", " style=height:1em",
		" role=tablist", " role=tabpanel", " class=btn onclick=x", " class=mermaid", " lang=he", " style=display:block", " type=radio",
	}
	texts := []string{"x", "1", " ", "\n", "&#13;", "\x00", "<!--", "-->", "<![CDATA[<b>]]>"}
	r := rand.New(rand.NewPCG(1, 2))
	for range testenv.Scaled(4000) {
		var in strings.Builder
		for range 2 + r.IntN(16) {
			switch name := names[r.IntN(len(names))]; r.IntN(6) {
			case 0:
				in.WriteString(texts[r.IntN(len(texts))])
			case 1:
				in.WriteString("</" + name + ">")
			default:
				in.WriteString("<" + name + attrs[r.IntN(len(attrs))] + ">")
			}
		}
		out := checkSafe(t, in.String())
		if again, err := sanitize.HTML(out, post); again != out || err != nil {
			t.Fatalf("a second pass differs (%v)\n in %q\n1st %q\n2nd %q", err, in.String(), out, again)
		}
	}
}

func TestCheckerFindsFaults(t *testing.T) {
	for _, out := range []string{
		"<script></script>", "</div>", "<li></li>", "<b>", `<p onclick="x"></p>`, `<a href="javascript:x"></a>`,
		`<p><div></div></p>`, `<i id="p-a"></i><i id="p-a"></i>`, `<svg fill="url(//e)"></svg>`, "\x1b",
	} {
		if bodyWrappers[1].check(out, true) == nil {
			t.Errorf("%q passed", out)
		}
	}
}
