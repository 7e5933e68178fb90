package lives

import (
	"slices"
	"strings"
	"time"
	"unicode"
)

// followable reports whether a careful person could have known each form of a post for the same post:
// whether it shares with an earlier form a clue that no other post of the blog ever had.
func (m *member) followable(p *post) bool {
	if m.owners == nil {
		m.owners = owners(m.all)
	}
	known := map[string]bool{}
	for i, e := range p.listed {
		own := slices.DeleteFunc(clues(e), func(clue string) bool { return m.owners[clue] != p })
		if i > 0 && !slices.ContainsFunc(own, func(clue string) bool { return known[clue] }) {
			return false
		}
		for _, clue := range own {
			known[clue] = true
		}
	}
	return true
}

// owners returns the post that had each clue, or nil if several did.
func owners(posts []*post) map[string]*post {
	owner := map[string]*post{}
	for _, p := range posts {
		for _, e := range p.listed {
			for _, clue := range clues(e) {
				if first, ok := owner[clue]; !ok {
					owner[clue] = p
				} else if first != p {
					owner[clue] = nil
				}
			}
		}
	}
	return owner
}

// phraseLength is the number of words that a reader would know again.
const phraseLength = 4

// clues returns what a person might know an entry by.
func clues(e *entry) []string {
	all := []string{"link " + e.link}
	if e.id != "" {
		all = append(all, "id "+e.id)
	}
	if e.title != "" {
		all = append(all, "title "+strings.Join(plainWords(e.title), " "))
	}
	if !e.date.IsZero() && !e.stamped {
		// With two days, a date still shares one with itself in another zone.
		all = append(all, "day "+e.date.Format(time.DateOnly), "day "+e.date.AddDate(0, 0, 1).Format(time.DateOnly))
	}
	words := plainWords(firstWords(e.body, 1000))
	for i := 0; i+phraseLength <= len(words); i++ {
		all = append(all, "text "+strings.Join(words[i:i+phraseLength], " "))
	}
	return all
}

// plainWords reads past case, punctuation, and the doubled letters that typos are made of.
func plainWords(text string) []string {
	letters := slices.CompactFunc([]rune(strings.ToLower(text)), func(a, b rune) bool { return a == b && unicode.IsLetter(a) })
	return strings.FieldsFunc(string(letters), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
