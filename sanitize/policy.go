package sanitize

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
)

// A gate is the last step for every fragment, and alone decides what is safe. Nothing edits
// what it returns.
type gate interface{ Sanitize(fragment string) string }

// A sizedGate gives bluemonday room for the whole result. A buffer of its own would grow by steps,
// and then be copied.
type sizedGate struct{ *bluemonday.Policy }

func (g sizedGate) Sanitize(fragment string) string {
	var safe strings.Builder
	safe.Grow(len(fragment) + len(fragment)/16)
	if err := g.SanitizeReaderToWriter(strings.NewReader(fragment), &safe); err != nil {
		return ""
	}
	return safe.String()
}

// A policy is the gate for bodies, under one list of players' hosts.
type policy struct {
	gate
	// players matches the addresses that an iframe may have.
	players *regexp.Regexp
}

// policies holds a policy for each list of hosts, of which a program has one or two. They are
// built on first use, as most runs sanitize nothing.
var policies sync.Map

func policyFor(embedHosts []string) policy {
	if embedHosts == nil {
		embedHosts = defaultEmbedHosts
	}
	key := strings.Join(embedHosts, " ")
	build, ok := policies.Load(key)
	if !ok {
		build, _ = policies.LoadOrStore(key, sync.OnceValue(func() policy { return newPolicy(strings.Fields(key)) }))
	}
	return build.(func() policy)()
}

func newPolicy(embedHosts []string) policy {
	p := bluemonday.NewPolicy()
	for _, v := range vocabularies {
		p.AllowNoAttrs().OnElements(strings.Fields(v.elements)...)
		for _, r := range v.rules {
			attrs := p.AllowAttrs(strings.Fields(r.attrs)...)
			if r.pattern != "" {
				attrs.Matching(regexp.MustCompile(`(?i)^(?:` + r.pattern + `)$`))
			}
			attrs.OnElements(strings.Fields(cmp.Or(r.on, v.elements))...)
		}
	}
	// bluemonday's own check of addresses overlooks srcset, poster and SVG, and respells the rest.
	for _, r := range addressRules {
		p.AllowAttrs(r.attr).Matching(r.pattern).OnElements(strings.Fields(r.on)...)
	}
	players := playerAddress(embedHosts)
	p.AllowAttrs("src").Matching(players).OnElements("iframe")
	p.AllowIFrames(bluemonday.SandboxAllowScripts, bluemonday.SandboxAllowSameOrigin,
		bluemonday.SandboxAllowPopups, bluemonday.SandboxAllowPresentation)
	return policy{sizedGate{p}, players}
}

// playerAddress matches hosts as a Content-Security-Policy does, so that no player is left a blank box.
func playerAddress(hosts []string) *regexp.Regexp {
	names := []string{`[^\s\S]`} // matches nothing, for an empty list
	for _, host := range hosts {
		if domain, ok := strings.CutPrefix(host, "*."); ok {
			names = append(names, `[\pL\d._-]*\.`+regexp.QuoteMeta(domain))
		} else {
			names = append(names, regexp.QuoteMeta(host))
		}
	}
	return regexp.MustCompile(`^https://(?i:` + strings.Join(names, "|") + `)(:443)?([/?#]|$)`)
}

// inlineGate is the gate for titles.
var inlineGate = sync.OnceValue(func() gate {
	return bluemonday.NewPolicy().AllowNoAttrs().OnElements(strings.Fields(phrasingElements)...)
})
