package lives

import (
	"fmt"
	"slices"
	"strings"
	"time"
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

// miss records a miss once, with what happened to the blog around the times when the post was listed.
// A hold has no post.
func (p *planet) miss(m *member, kind Kind, post *post, details ...string) {
	if post != nil && slices.ContainsFunc(p.report.Misses, func(miss Miss) bool { return miss.post == post && miss.Kind == kind }) {
		return
	}
	now := int(p.month.Load())
	first, last, story := now, now, []event(nil)
	if post != nil {
		story = slices.Clone(post.history)
		var form *entry
		for month := range now + 1 {
			f := m.months[month].feed
			if f == nil {
				continue
			}
			var next *entry
			if i := slices.IndexFunc(f.entries, func(e *entry) bool { return e.post == post }); i >= 0 {
				next, first, last = f.entries[i], min(first, month), month
			}
			switch {
			case next == form:
			case next == nil:
				story = append(story, event{p.run(month), "no longer listed"})
			default:
				story = append(story, event{p.run(month), "listed: " + next.String()})
			}
			form = next
		}
	}
	story = append(slices.DeleteFunc(slices.Clone(m.history), func(e event) bool {
		// What lost a post may have come long after it, and a takeover begins with a long lapse.
		return e.at.Before(p.run(first-18)) || kind != Lost && e.at.After(p.run(last+1))
	}), story...)
	slices.SortStableFunc(story, func(a, b event) int { return a.at.Compare(b.at) })

	var text strings.Builder
	fmt.Fprintf(&text, "%s: blog %d, %s; %s\n", strings.ToUpper(string(kind)), m.number, m.genre, m.months[first].style)
	for _, e := range story {
		if !e.at.After(p.now()) {
			fmt.Fprintf(&text, "  %s %s\n", e.at.Format(time.DateOnly), e.what)
		}
	}
	for _, line := range details {
		fmt.Fprintf(&text, "  %s %s\n", p.now().Format(time.DateOnly), line)
	}
	p.report.Misses = append(p.report.Misses, Miss{kind, text.String(), post})
}
