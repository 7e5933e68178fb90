package sanitize

import (
	"regexp"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"
)

// A policy says which elements and attributes pass in one namespace. bluemonday decides, and
// its verdicts are remembered: posts repeat the same few tags, and running it over whole posts
// would cost more than all the rest together.
type policy struct {
	judge     *bluemonday.Policy
	patterned map[string]bool // attributes whose value can change the verdict

	mu       sync.RWMutex
	verdicts map[question]bool
}

// A question is about an element if it has no key.
type question struct{ element, key, value string }

// These bound the memory of a policy to about two megabytes.
const (
	maxVerdicts = 8192
	maxQuestion = 128
)

// policies are built on first use, as most runs sanitize nothing, and most posts have no SVG.
var policies = func() map[string]func() *policy {
	m := make(map[string]func() *policy)
	for namespace, v := range vocabularies {
		m[namespace] = sync.OnceValue(v.policy)
	}
	return m
}()

func (v vocabulary) policy() *policy {
	p := &policy{judge: bluemonday.NewPolicy(), patterned: make(map[string]bool), verdicts: make(map[question]bool)}
	p.judge.AllowNoAttrs().OnElements(strings.Fields(v.elements)...)
	for _, r := range v.rules {
		names := strings.Fields(r.attrs)
		attrs := p.judge.AllowAttrs(names...)
		if r.pattern != "" {
			attrs.Matching(regexp.MustCompile(`(?i)^(?:` + r.pattern + `)$`))
			for _, name := range names {
				p.patterned[name] = true
			}
		}
		if r.on == "" {
			attrs.Globally()
		} else {
			attrs.OnElements(strings.Fields(r.on)...)
		}
	}
	return p
}

func (p *policy) allowsElement(name string) bool { return p.allows(question{element: name}) }

func (p *policy) allowsAttr(element string, a html.Attribute) bool {
	q := question{element: element, key: a.Key}
	if p.patterned[a.Key] {
		q.value = a.Val
	}
	return a.Key != "" && p.allows(q)
}

func (p *policy) allows(q question) bool {
	p.mu.RLock()
	verdict, known := p.verdicts[q]
	p.mu.RUnlock()
	if known {
		return verdict
	}
	verdict = p.ask(q)
	if len(q.element)+len(q.key)+len(q.value) <= maxQuestion {
		q.value = strings.Clone(q.value) // it may be a slice of a long style
		p.mu.Lock()
		if len(p.verdicts) >= maxVerdicts {
			clear(p.verdicts)
		}
		p.verdicts[q] = verdict
		p.mu.Unlock()
	}
	return verdict
}

// ask spells the question as a tag, and sees whether bluemonday leaves it as it is.
func (p *policy) ask(q question) bool {
	if !isName(q.element) || !isName(q.key) {
		return false
	}
	t := html.Token{Type: html.StartTagToken, Data: strings.ToLower(q.element)}
	if q.key != "" {
		t.Attr = []html.Attribute{{Key: strings.ToLower(q.key), Val: q.value}}
	}
	tag := t.String()
	return p.judge.Sanitize(tag) == tag
}

// isName keeps out letters such as the Kelvin sign, whose lower case is in ASCII.
func isName(s string) bool {
	for i := range len(s) {
		if c := s[i]; !isLetter(c) && !isDigit(c) && c != '-' {
			return false
		}
	}
	return true
}
