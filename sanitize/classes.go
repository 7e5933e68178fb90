package sanitize

import (
	"strings"

	"golang.org/x/net/html"
)

// themePrefix starts every class and id of a theme.
const themePrefix = "v-"

var (
	// Wrappers that highlighters put around code. Inside one, every class is the highlighter's.
	codeClasses = set(`highlight highlighter-rouge chroma sourceCode codehilite hljs syntax
		syntaxhighlighter shiki code-block listingblock literal-block org-src-container
		wp-block-code wp_syntax`)
	codePrefixes = []string{"language-", "lang-", "highlight-"}

	contentClasses = set(`
		alignleft alignright aligncenter alignnone align-left align-right align-center
		has-text-align-center has-text-align-right
		latex gallery callout callout-title callout-mark link-card link-card-title link-card-picture
		wp-caption wp-caption-text wp-smiley emoji custom-emoji emojione
		katex katex-display katex-mathml katex-html math
		reversefootnote sidenote marginnote
		task-list task-list-item contains-task-list
		sr-only visually-hidden screen-reader-text`)
	contentPrefixes = []string{"footnote"}
)

func isCodeClass(name string) bool { return codeClasses[name] || hasAnyPrefix(name, codePrefixes) }

// classes returns the classes to keep, and whether the element is or lies in a block of code.
func classes(element, value string, inCode bool) (string, bool) {
	formula := false
	for name := range strings.FieldsSeq(value) {
		inCode, formula = inCode || isCodeClass(name), formula || name == "math"
	}
	kept := make([]string, 0, 8)
	for name := range strings.FieldsSeq(value) {
		// Without a doctype, browsers match classes in any letter case.
		if !hasPrefixFold(name, themePrefix) && (inCode || contentClasses[name] || hasAnyPrefix(name, contentPrefixes) ||
			element == "img" && name == "icon" || formula && (name == "inline" || name == "display")) {
			kept = append(kept, name)
		}
	}
	return strings.Join(kept, " "), inCode
}

func hasClassFunc(n *html.Node, match func(string) bool) bool {
	for name := range strings.FieldsSeq(get(n.Attr, "class")) {
		if match(name) {
			return true
		}
	}
	return false
}

func hasClass(n *html.Node, class string) bool {
	return hasClassFunc(n, func(name string) bool { return name == class })
}

func hasClassIn(n *html.Node, classes map[string]bool) bool {
	return hasClassFunc(n, func(name string) bool { return classes[name] })
}

// addClass adds a class, unless it is empty or there already.
func addClass(n *html.Node, class string) {
	if class != "" && !hasClass(n, class) {
		put(n, "class", strings.TrimSpace(get(n.Attr, "class")+" "+class))
	}
}
