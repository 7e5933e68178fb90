package match

import (
	"iter"
	"slices"
	"strings"
)

// A Subject is a post as the operator may name it.
type Subject struct {
	// Key stands for its id, as in a [Name].
	Key uint64
	Keys
	// Page is its link without the fragment. It may be zero if the link has none.
	Page uint64
	// Former are the links that it has had.
	Former []string
}

// SubjectOf returns the subject with an id and a link.
func SubjectOf(key uint64, id, link string) Subject {
	link = canonical(link)
	return Subject{Key: key, Keys: Keys{ID: hashOfID(id), Link: hash(link)}, Page: hash(pageOf(link))}
}

// A Name is an address or an id that the operator has given, as hashes.
type Name struct {
	// Key stands for it as an id, to the letter.
	Key uint64
	// Address stands for it in any spelling, and Page without its fragment. They are zero if it is no URI.
	Address, Page uint64
}

// NameOf returns the name that a text is, given the key of an id with that text.
func NameOf(key uint64, text string) Name {
	n := Name{Key: key, Address: hashOfID(strings.ReplaceAll(text, " ", "%20"))}
	if n.Address != 0 {
		n.Page = hash(pageOf(canonical(text)))
	}
	return n
}

// Names recognizes posts by their id, or by an address that they have or had, however it is spelt.
//
// An address without a fragment names a post with any. One with a fragment names the post that has
// just that one, since some blogs keep many posts on a page. If there is none, it names the page's own.
type Names struct {
	keys, addresses, pages map[uint64]bool
}

// NewNames returns the recognizer of some names among all the subjects that there are.
func NewNames(names []Name, all iter.Seq[Subject]) Names {
	n := Names{map[uint64]bool{}, map[uint64]bool{}, map[uint64]bool{}}
	unmatched := map[uint64]uint64{} // from an address with a fragment to its page
	for _, name := range names {
		if n.keys[name.Key] = true; name.Address == 0 {
			continue
		}
		if n.addresses[name.Address] = true; name.Page == name.Address {
			n.pages[name.Page] = true
		} else {
			unmatched[name.Address] = name.Page
		}
	}
	if len(unmatched) > 0 && all != nil {
		for s := range all {
			delete(unmatched, s.ID)
			delete(unmatched, s.Link)
			for _, link := range s.Former {
				delete(unmatched, hash(canonical(link)))
			}
		}
	}
	for _, page := range unmatched {
		n.addresses[page] = true
	}
	return n
}

// Has reports whether one of the names is the subject's.
func (n Names) Has(s Subject) bool {
	return n.keys[s.Key] || n.addresses[s.ID] || n.addresses[s.Link] || n.pages[s.Page] ||
		slices.ContainsFunc(s.Former, func(link string) bool {
			link = canonical(link)
			return n.addresses[hash(link)] || n.pages[hash(pageOf(link))]
		})
}

// IsEmpty reports whether there are no names.
func (n Names) IsEmpty() bool { return len(n.keys) == 0 }
