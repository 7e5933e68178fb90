package lives

import (
	"fmt"
	"strings"
)

// A Kind is a way to get things wrong.
type Kind string

const (
	Lost          Kind = "lost"           // a run saw the post, and the site lacks it
	Doubled       Kind = "doubled"        // the site has it more than once
	WronglyHeld   Kind = "wrongly held"   // an honest feed became suspect, without cause
	CameBack      Kind = "came back"      // a hidden post is on the site, or an erased one in the store
	SpamPublished Kind = "spam published" // a stranger's post is on the site
	Misplaced     Kind = "misplaced"      // its year was corrected, and its place was not
	Refused       Kind = "refused"        // a command failed, though it named one post or source

	// BeyondTelling is no fault: a post was doubled or came back, but nothing of its own had stayed the same.
	BeyondTelling Kind = "beyond telling"
)

// Kinds lists them all.
var Kinds = []Kind{Lost, Doubled, WronglyHeld, CameBack, SpamPublished, Misplaced, Refused, BeyondTelling}

// A Report is the outcome of a simulation.
type Report struct {
	Blogs  int
	Posts  int // those that a run could see
	Misses []Miss
}

// A Miss is one post, or one hold, that came out wrong.
type Miss struct {
	Kind Kind
	Text string // the blog's style, its accidents, and the entries
	post *post
}

// Count returns the number of misses of a kind.
func (r *Report) Count(kind Kind) (n int) {
	for _, miss := range r.Misses {
		if miss.Kind == kind {
			n++
		}
	}
	return n
}

// Passes reports whether at most one post in a thousand is doubled, and nothing else is wrong.
func (r *Report) Passes() bool {
	doubled := r.Count(Doubled)
	return doubled+r.Count(BeyondTelling) == len(r.Misses) && 1000*doubled <= r.Posts
}

// String returns the counts.
func (r *Report) String() string {
	counts := make([]string, len(Kinds))
	for i, kind := range Kinds {
		counts[i] = fmt.Sprint(r.Count(kind), " ", kind)
	}
	return fmt.Sprintf("%d posts of %d blogs: %s", r.Posts, r.Blogs, strings.Join(counts, ", "))
}
