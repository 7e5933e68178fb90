package sanitize

import "regexp"

// The addresses that the policy allows. The tree pass asks the same patterns where it has
// something better to leave than a bare element, such as a picture's alt text.
var (
	linkAddress = regexp.MustCompile(`^((https?|ftp)://|(mailto|xmpp|tel|sms|sips?|geo|webcals?|gemini|gopher|` +
		`finger|magnet|ircs?|matrix|news|nntp|ftps|sftp|git|svn|rsync|rtsp|ipfs|ipns):)`)
	webAddress = regexp.MustCompile(`^https?://`)
	// rasterData holds pixels. SVG could hold anything.
	rasterData   = regexp.MustCompile(`^data:image/(a?png|jpe?g|gif|webp|avif|bmp);base64,`)
	localAddress = regexp.MustCompile(`^#`)
	webSrcset    = regexp.MustCompile(`^` + candidate + `(, ` + candidate + `)*$`)
)

const candidate = `https?://\S*[^\s,]( \d+w| \d*\.?\d+x)?`

// addressRules name every attribute that holds an address, but for an iframe's. Where two name
// the same one, either will do.
var addressRules = []struct {
	on, attr string
	pattern  *regexp.Regexp
}{
	{"a", "href", linkAddress},
	{"a " + svgBorrowers, "href", localAddress},
	{"blockquote q del ins", "cite", linkAddress},
	{"img audio video source track", "src", webAddress},
	{"img", "src", rasterData},
	{"img source", "srcset", webSrcset},
	{"video", "poster", webAddress},
	{"video", "poster", rasterData},
	{"image", "href", webAddress},
	{"image", "href", rasterData},
}

// phrasingElements are what a title may hold. None of them keeps an attribute.
const phrasingElements = "abbr b bdi cite code del dfn em i ins kbd mark q s samp small strong sub sup u var"

// A rule allows attributes on elements: on all of its vocabulary, if none is named. If it has a pattern, the whole
// value must match, in any letter case.
type rule struct{ on, attrs, pattern string }

// A vocabulary is what one namespace may hold.
type vocabulary struct {
	elements string
	rules    []rule
}

const (
	count  = `\d{1,4}`
	length = `\d{1,4}(\.\d+)?(px|%)?`
	word   = `[a-z0-9 -]*`
	// nudge is a distance too short to draw over another post.
	nudge = `[+-]?((\d|\d?\.\d+)(em|ex|ch|mu)?|\d{1,2}(\.\d+)?(px|pt))|[a-z]+`
	// functionless has no room for a function or a CSS escape, and so none for an address.
	functionless = `[\pL\d\s#.,%+'"_-]*`
	localRef     = `url\(#[^\s()'"\\]+\)`
	colour       = `#?[a-z0-9]+|(rgb|hsl)a?\([a-z0-9\s.,%/+-]*\)`
	// ownName is an id or a class that does not start with themePrefix.
	ownName = `([^v\s]\S*|v([^-\s]\S*)?)`
)

// svgPresentation are the functionless properties that a drawing may give as attributes or in a style.
const svgPresentation = `alignment-baseline baseline-shift clip-rule display dominant-baseline
	fill-opacity fill-rule font-family font-size font-style font-weight letter-spacing opacity
	paint-order shape-rendering stop-opacity stroke-dasharray stroke-dashoffset stroke-linecap
	stroke-linejoin stroke-miterlimit stroke-opacity stroke-width text-anchor text-decoration
	vector-effect visibility`

const (
	svgPaints     = "fill stroke color stop-color"
	svgReferences = "clip-path mask marker-start marker-mid marker-end"
	svgDrawn      = "a circle ellipse g image line path polygon polyline rect switch text use clipPath"
	// svgBorrowers take their shape or colours from another part of the drawing.
	svgBorrowers = "use textPath linearGradient radialGradient"
)

// vocabularies is keyed by the namespace names of x/net/html. bluemonday knows no namespaces, so
// "a", which is in two, gets the rules of both.
var vocabularies = map[string]vocabulary{
	"": {
		elements: `a abbr address aside audio b bdi bdo blockquote br caption cite
			code col colgroup dd del details dfn div dl dt em figcaption figure h1 h2 h3 h4 h5 h6 hgroup
			hr i iframe img ins kbd li mark ol p picture pre q rp rt ruby s samp section small source
			span strong sub summary sup table tbody td tfoot th thead time tr track u ul var
			video wbr`,
		rules: []rule{
			{"", "title aria-label", ""},
			{"", "id", ownName},
			{"", "class", ownName + `( ` + ownName + `)*`},
			{"", "lang", `[a-z]{1,8}([_-][a-z0-9]{1,8})*`},
			{"", "dir", `ltr|rtl|auto`},
			{"", "aria-hidden", `true`},
			{"", "role", `doc-(noteref|backlink|footnote|endnotes?)|note|img|math|presentation`},
			{"a", "hreflang", word},
			{"time del ins", "datetime", `[a-z0-9 :.+-]+`},
			{"pre code", "data-lang", `[a-z0-9+#_-]+`},
			{"details", "open", ""},
			{"ol", "reversed", ""},
			{"ol", "type", `[1ai]`},
			{"ol", "start", `-?\d{1,9}`},
			{"li", "value", `-?\d{1,9}`},
			{"td th", "colspan rowspan", `\d{1,3}`},
			{"td th", "headers", ""},
			{"th", "abbr", ""},
			{"th", "scope", `(row|col)(group)?`},
			{"col colgroup", "span", count},
			{"img video iframe source", "width height", length},
			{"img iframe", "loading", `lazy`},
			{"iframe", "allowfullscreen", ""},
			{"iframe", "referrerpolicy", `strict-origin-when-cross-origin`},
			{"audio video", "preload", `none`},
			{"img", "alt", ""},
			{"img source", "sizes", ""},
			{"source", "type media", ""},
			{"audio video", "controls loop muted", ""},
			{"video", "playsinline", ""},
			{"track", "kind srclang", word},
			{"track", "label default", ""},
		},
	},
	// Left out: scripts, styles, animation (which can set an href), filters and foreignObject.
	"svg": {
		elements: svgDrawn + ` svg defs desc linearGradient marker mask pattern radialGradient stop
			symbol textPath title tspan`,
		rules: []rule{
			{"", "id", ownName},
			{"", "aria-label", ""},
			{"", "aria-hidden", `true`},
			{"", svgPresentation, functionless},
			{"", svgPaints, colour + "|" + localRef},
			{"", svgReferences, "none|" + localRef},
			{"", `x y x1 y1 x2 y2 cx cy fx fy r rx ry dx dy width height viewBox preserveAspectRatio
				offset rotate pathLength textLength lengthAdjust startOffset gradientUnits spreadMethod
				patternUnits patternContentUnits clipPathUnits maskUnits maskContentUnits markerUnits
				markerWidth markerHeight refX refY orient`, functionless},
			{"svg", "class", `icon`},
			{"svg", "role", `img`},
			{"path", "d", ""},
			{"polygon polyline", "points", ""},
			// On the svg element itself, these would let it leave its box.
			{svgDrawn, "transform", ""},
			{"symbol marker", "overflow", word},
			{"linearGradient radialGradient", "gradientTransform", ""},
			{"pattern", "patternTransform", ""},
		},
	},
	"math": {
		elements: `math annotation menclose merror mfenced mfrac mi mlabeledtr mmultiscripts mn mo mover
			mpadded mphantom mprescripts mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd
			mtext mtr munder munderover none semantics`,
		rules: []rule{
			{"", "id", ownName},
			{"", `accent accentunder columnalign columnlines display displaystyle fence form largeop
				mathvariant movablelimits notation rowalign rowlines separator stretchy symmetric`, word},
			{"", "dir", `ltr|rtl`},
			{"", "scriptlevel", `\+?\d`},
			{"", "mathcolor", colour},
			{"", "width height depth lspace rspace voffset minsize maxsize linethickness rowspacing columnspacing", nudge},
			{"mtd", "columnspan rowspan", `\d{1,3}`},
			{"math", "alttext", ""},
			{"mfenced", "open close separators", ""},
			{"annotation", "encoding", `[a-z/+-]+`},
		},
	},
}
