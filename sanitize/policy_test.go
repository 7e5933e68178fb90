package sanitize

import (
	"regexp"
	"strings"
	"testing"
)

// withTreePass puts a faulty tree pass in the place of the real one.
func withTreePass(t *testing.T, faulty func(string) string) {
	treePass = func(fragment string, _ Options, _ *regexp.Regexp) (string, error) { return faulty(fragment), nil }
	t.Cleanup(func() { treePass = repair })
}

func TestFaultInTheTreePassLetsNoScriptThrough(t *testing.T) {
	withTreePass(t, func(fragment string) string { return fragment })
	for in, want := range map[string]string{
		`a<script>x()</script><style>p{}</style><!-- c -->`:                  `a`,
		`<p onclick="x()" style="position:fixed" id="v-main" class="a V-b">`: `<p>`,
		`<base href="https://e.example/"><form action="/x"><input name=a>`:   ``,
		`<object data="https://e.example/"></object><embed src="/x">`:        ``,

		`<a href="javascript:x()"><a href=" java&#9;script:x()"><a href="data:text/html,x">`: `<a><a><a>`,
		`<a href="javascript://h/%0Ax()#https://h/"><q cite="vbscript:x">`:                   `<a><q>`,
		`<img src="javascript:x()"><img src="data:image/svg+xml;base64,AA">`:                 `<img><img>`,
		`<img srcset="https://h/a 1x, javascript:x() 2x"><img srcset="https://h/a, data:x">`: `<img><img>`,
		`<video poster="javascript:x()" autoplay preload="auto"><source src="file:///x">`:    `<video><source>`,
		`<source srcset="javascript:x()"><track src="data:text/vtt,x">`:                      `<source><track>`,

		`<svg onload="x()"><a xlink:href="javascript:x()" href="javascript:x()">`:       `<svg><a>`,
		`<svg><use href="https://e.example/#a" xlink:href="data:image/svg+xml,x">`:      `<svg><use>`,
		`<svg><image href="data:image/svg+xml;base64,AA"><set attributeName="href">`:    `<svg><image>`,
		`<svg><rect fill="url(https://e.example/)"><math href="javascript:x()">`:        `<svg><rect><math>`,
		`<svg><title><img src=x onerror=x()></title>`:                                   `<svg><title>&lt;img src=x onerror=x()&gt;</title>`,
		`<math><mtext><table><mglyph><style><!--</style><img title="--><img onerror>">`: `<math><mtext><table><img title="--&gt;&lt;img onerror&gt;">`,

		`<iframe src="https://e.example/" srcdoc="<script>x()</script>"></iframe>`: `<iframe></iframe>`,
		`<iframe src="https://youtube.com.e.example/"></iframe>`:                   `<iframe></iframe>`,
		`<iframe src="https://youtube.com:443@e.example/"></iframe>`:               `<iframe></iframe>`,
		`<iframe src="javascript://youtube.com/%0Ax()"></iframe>`:                  `<iframe></iframe>`,
		`<iframe src="https://youtube.com/v"></iframe>`:                            `<iframe src="https://youtube.com/v" sandbox=""></iframe>`,
		`<iframe src="https://youtube.com/v" sandbox="allow-forms allow-popups">`:  `<iframe src="https://youtube.com/v" sandbox="allow-popups">`,
	} {
		if got, err := HTML(in, Options{}); got != want || err != nil {
			t.Errorf("HTML(%s)\n got %s, %v\nwant %s", in, got, err, want)
		}
	}
	const lookalike = `<iframe src="https://e.example\.tube.example/"></iframe>`
	if got, _ := HTML(lookalike, Options{EmbedHosts: []string{"*.tube.example"}}); got != `<iframe></iframe>` {
		t.Errorf("HTML(%s) = %s", lookalike, got)
	}
}

// A shouting gate changes all that the real one returns.
type shouting struct{ gate }

func (g shouting) Sanitize(fragment string) string { return strings.ToUpper(g.gate.Sanitize(fragment)) }

func TestResultIsWhatTheGateReturns(t *testing.T) {
	o := Options{EmbedHosts: []string{"shouting.example"}}
	p, title := policyFor(o.EmbedHosts), inlineGate
	policies.Store(o.EmbedHosts[0], func() policy { return policy{shouting{p.gate}, p.players} })
	inlineGate = func() gate { return shouting{title()} }
	t.Cleanup(func() { policies.Delete(o.EmbedHosts[0]); inlineGate = title })

	for in, want := range map[string]string{"words": "WORDS", `<b onclick="x()">a`: "<B>A</B>"} {
		if got, err := HTML(in, o); got != want || err != nil {
			t.Errorf("HTML(%s) = %s, %v; want %s", in, got, err, want)
		}
		if got := Inline(in, ""); got != want {
			t.Errorf("Inline(%s) = %s, want %s", in, got, want)
		}
	}
}
