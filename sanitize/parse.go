package sanitize

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxDepth is where x/net/html gives up, and browsers stop nesting.
const maxDepth = 512

var (
	errTooDeep  = fmt.Errorf("HTML nesting goes past the limit of %d levels", maxDepth)
	errUnclosed = errors.New("HTML goes past the limit on unclosed tags and their attributes")
	errTooLong  = fmt.Errorf("HTML goes past the limit of %d times its size once its links are absolute", maxGrowth)
)

// parse returns the tree that a browser without scripts would build inside a div.
func parse(fragment string) (*html.Node, error) {
	fragment = closeEmptyTags(strings.TrimPrefix(fragment, "\uFEFF"))
	root, err := parseTree(fragment)
	if errors.Is(err, errTooDeep) {
		if shallower, ok := unwrapDeepest(fragment); ok {
			return parseTree(shallower)
		}
	}
	return root, err
}

// unwrapDeepest drops the tags at the last level allowed, for which the parser has no room: it
// counts a root of its own. It fails if the fragment goes deeper.
func unwrapDeepest(fragment string) (string, bool) {
	var b strings.Builder
	depth := 0
	for z := html.NewTokenizer(strings.NewReader(fragment)); ; {
		kind := z.Next()
		raw := string(z.Raw())
		name, _ := z.TagName()
		level := 0
		switch {
		case kind == html.ErrorToken:
			return b.String(), true
		case kind == html.EndTagToken:
			level, depth = depth, max(depth-1, 0)
		case kind == html.SelfClosingTagToken || voids[string(name)]:
			level = depth + 1
		case kind == html.StartTagToken:
			depth++
			level = depth
		}
		if level > maxDepth {
			return "", false
		} else if level < maxDepth {
			b.WriteString(raw)
		}
	}
}

func parseTree(fragment string) (*html.Node, error) {
	if err := checkCost(fragment); err != nil {
		return nil, err
	}
	root := &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
	nodes, err := html.ParseFragmentWithOptions(strings.NewReader(fragment), root, html.ParseOptionEnableScripting(false))
	if err != nil {
		// The parser has no error value for this.
		if strings.Contains(err.Error(), "stack of elements exceeds") {
			return nil, errTooDeep
		}
		return nil, fmt.Errorf("reading HTML: %w", err)
	}
	for _, n := range nodes {
		root.AppendChild(n)
	}
	return root, nil
}

var (
	swallowers = []string{"iframe", "script", "video", "audio", "object"}
	emptyTag   = regexp.MustCompile(`<(` + strings.Join(swallowers, "|") + `)(\s[^<>]*)/>`)
)

// closeEmptyTags mends XML's <iframe/> and the like, which in HTML swallow the rest of the post.
func closeEmptyTags(s string) string {
	if !strings.Contains(s, "/>") {
		return s
	}
	for _, name := range swallowers {
		if strings.Contains(s, name+" ") && strings.Count(s, "<"+name) > strings.Count(s, "</"+name) {
			return emptyTag.ReplaceAllString(s, "<$1$2></$1>")
		}
	}
	return s
}
