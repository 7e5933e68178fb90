// Package sanitize turns untrusted HTML into HTML that is safe to put on a page beside other
// people's. Start with [HTML] for a post's body, [Inline] for its title and [URL] for its links.
//
// The output runs no script, submits no form, carries no style, and closes every element that
// it opens and no other. It holds only characters that XML allows. All functions are safe for
// concurrent use.
//
// A fragment takes two steps. A pass over its tree repairs and rewrites it. Then a bluemonday
// policy decides what is safe, and what the policy returns is the result.
package sanitize

// Options say where a fragment comes from and what it may embed.
type Options struct {
	// Base resolves relative addresses. If it is not an absolute address, Link does.
	Base string
	// Link is the post's own page, where links to a #fragment outside the post lead.
	Link string
	// IDPrefix starts every id, to tell this post's footnotes from those of others on the page.
	IDPrefix string
	// EmbedHosts are the hosts whose iframes stay players; "*.example.org" covers subdomains.
	// Nil means [DefaultEmbedHosts], and an empty slice means none.
	EmbedHosts []string
}

// HTML returns the safe part of a fragment, balanced and with absolute addresses, to be put
// inside a div or the like. Sanitizing the result with the same options does not change it,
// unless the markup was so tangled that a second pass finds more to tidy.
//
// It fails if the nesting goes past the limit of 512 levels, or if the fragment is built to grow
// out of proportion to its size.
func HTML(fragment string, o Options) (string, error) {
	p := policyFor(o.EmbedHosts)
	repaired, err := treePass(fragment, o, p.players)
	if err != nil {
		return "", err
	}
	return p.Sanitize(repaired), nil
}

// treePass is a variable so that a test can show that safety does not depend on it.
var treePass = repair
