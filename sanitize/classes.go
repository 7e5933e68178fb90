package sanitize

import "strings"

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
		wp-caption wp-caption-text wp-smiley emoji custom-emoji emojione
		katex katex-display katex-mathml katex-html math
		reversefootnote sidenote marginnote
		task-list task-list-item contains-task-list
		sr-only visually-hidden screen-reader-text`)
	contentPrefixes = []string{"footnote"}
)

func isCodeClass(name string) bool { return codeClasses[name] || hasAnyPrefix(name, codePrefixes) }

// classes returns the classes to keep, and whether the element is or lies in a block of code.
func classes(value string, inCode bool) (string, bool) {
	for name := range strings.FieldsSeq(value) {
		inCode = inCode || isCodeClass(name)
	}
	kept := make([]string, 0, 8)
	for name := range strings.FieldsSeq(value) {
		// Without a doctype, browsers match classes in any letter case.
		if !hasPrefixFold(name, themePrefix) && (inCode || contentClasses[name] || hasAnyPrefix(name, contentPrefixes)) {
			kept = append(kept, name)
		}
	}
	return strings.Join(kept, " "), inCode
}
