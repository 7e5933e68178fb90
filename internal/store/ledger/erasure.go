package ledger

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/match"
)

// An erasure is a line of the config's hide list. It holds only hashes, so the way in which they
// are made never changes. Its forms are:
//
//	erased:post:SOURCE:KEY:TRAITS   a post of one source, and its copies in any other
//	erased:copy:SOURCE:KEY:TRAITS   the same, without copies
//	erased:name:KEY:ADDRESS:PAGE    what an address or id names, erased where there was no store
//	erased:MARK-MARK...             a source, or a post that version 0.2 erased
const linePrefix = "erased:"

// IsErasure reports whether a line of the hide list is an erasure.
func IsErasure(line string) bool { return strings.HasPrefix(line, linePrefix) }

// A Mark is a hash of some of what a post or a source is known by.
type Mark = atomstore.EntryKey

func mark(parts ...string) Mark { return atomstore.KeyOfEntry(strings.Join(parts, "\n")) }

func sourceMark(at string) Mark { return mark("source", address.Canonical(at)) }

// PostLine returns the line that erases a post. With no traits it is known by its key alone.
func PostLine(source atomstore.SourceKey, key atomstore.EntryKey, traits match.Traits, withCopies bool) string {
	text, _ := traits.MarshalText() // it cannot fail
	form := "copy"
	if withCopies {
		form = "post"
	}
	return fmt.Sprintf("%s%s:%s:%s:%s", linePrefix, form, mark(string(source)), key, text)
}

// NameLine returns the line that erases what a name turns out to mean.
func NameLine(n match.Name) string {
	return fmt.Sprintf("%sname:%016x:%016x:%016x", linePrefix, n.Key, n.Address, n.Page)
}

// SourceLine returns the line that erases the source with some addresses. A store acts on a line
// once, so the time makes it a new one.
func SourceLine(addresses []string, now time.Time) string {
	line := linePrefix
	for _, at := range addresses {
		line += sourceMark(at).String() + "-"
	}
	return line + Mark(now.Unix()).String()
}

// MarksLine returns the line of erasure that has just these hashes.
func MarksLine(marks []Mark) string {
	digits := make([]string, len(marks))
	for i, m := range marks {
		digits[i] = m.String()
	}
	return linePrefix + strings.Join(digits, "-")
}

// Erasures are what some lines keep out.
type Erasures struct {
	// Names are those of the lines that give one, by line.
	Names map[string]match.Name

	posts []erasedPost
	marks map[Mark]bool
}

type erasedPost struct {
	source     Mark
	key        atomstore.EntryKey
	traits     match.Traits
	withCopies bool
}

// ParseErasures reads the erasures among the lines of a hide list.
func ParseErasures(lines []string) *Erasures {
	e := &Erasures{Names: map[string]match.Name{}, marks: map[Mark]bool{}}
	number := func(digits string) (m Mark) {
		_ = m.UnmarshalText([]byte(digits)) // a damaged one names nothing
		return m
	}
	for _, line := range lines {
		switch fields := strings.Split(line, ":"); {
		case !IsErasure(line):
		case len(fields) == 5 && (fields[1] == "post" || fields[1] == "copy"):
			post := erasedPost{source: number(fields[2]), key: number(fields[3]), withCopies: fields[1] == "post"}
			_ = post.traits.UnmarshalText([]byte(fields[4])) // then its key is all that counts
			e.posts = append(e.posts, post)
		case len(fields) == 5 && fields[1] == "name":
			e.Names[line] = match.Name{Key: uint64(number(fields[2])), Address: uint64(number(fields[3])), Page: uint64(number(fields[4]))}
		default:
			for digits := range strings.SplitSeq(fields[1], "-") {
				e.marks[number(digits)] = true
			}
		}
	}
	return e
}

// IsEmpty reports whether nothing is kept out.
func (e *Erasures) IsEmpty() bool { return len(e.Names)+len(e.posts)+len(e.marks) == 0 }

// HasSource reports whether the source at an address has been erased. Where there was no store, a
// reading list's members were unknown, so one of those is erased by name.
func (e *Erasures) HasSource(at string) bool {
	if len(e.Names) > 0 {
		own := NameOf(at)
		for _, name := range e.Names {
			if name.Key == own.Key || name.Address != 0 && name.Address == own.Address {
				return true
			}
		}
	}
	return len(e.marks) > 0 && e.marks[sourceMark(at)]
}

// A Guard holds the posts of one source against the erasures that its ledger has no record of.
// The others have no more to say: an entry is an erased post if [match.Pair] finds it so.
type Guard struct {
	erasures *Erasures
	ledger   *Ledger
	sources  []atomstore.SourceKey
	own      []erasedPost
	// others are the erased posts of other sources, by link.
	others map[uint64][]erasedPost
}

// Guard returns the guard of a source, which may have been stored under other keys too.
func (e *Erasures) Guard(l *Ledger, aliases ...atomstore.SourceKey) *Guard {
	g := &Guard{erasures: e, ledger: l, sources: append([]atomstore.SourceKey{l.Source}, aliases...), others: map[uint64][]erasedPost{}}
	var own []Mark
	for i := 0; i < len(g.sources) && len(e.posts) > 0; i++ {
		own = append(own, mark(string(g.sources[i])))
	}
	for _, post := range e.posts {
		if slices.Contains(own, post.source) {
			g.own = append(g.own, post)
		} else if post.traits.Link != 0 && post.withCopies {
			g.others[post.traits.Link] = append(g.others[post.traits.Link], post)
		}
	}
	return g
}

// MayHave is a quick test by a post's link, which is false for most that Find would not find.
func (g *Guard) MayHave(link uint64) bool {
	return len(g.own)+len(g.erasures.marks)+len(g.others[link]) > 0
}

// Find reports whether a post has been erased, and returns the key for its record.
func (g *Guard) Find(p *Post) (key atomstore.EntryKey, erased bool) {
	for _, post := range g.own {
		r, sameID := g.ledger.Posts[post.key], post.key == p.Key
		switch {
		case r != nil && !sameID:
			// In this store another post may have had the id first, and so have the key.
			if p.ListedAs == post.key && p.Traits.Date != 0 && p.Traits.Date == post.traits.Date && p.Traits.Title == post.traits.Title && match.IsSame(&p.Traits, &post.traits, false) {
				return p.Key, true
			}
		case r != nil && r.Status == Erased:
		case post.traits == match.Traits{}:
			if sameID {
				return p.Key, true
			}
		case match.IsSame(&p.Traits, &post.traits, sameID || post.key == p.ListedAs):
			return post.key, true
		}
	}
	for _, post := range g.others[p.Traits.Link] {
		if match.IsCopy(&p.Traits, &post.traits, 1, p.SharedLink) {
			return p.Key, true
		}
	}
	return p.Key, len(g.erasures.marks) > 0 && slices.ContainsFunc(g.sources, func(source atomstore.SourceKey) bool { return g.bearsMark(source, p) })
}

// bearsMark knows a post by its id, or by its title and time, or by a link that is its own.
func (g *Guard) bearsMark(key atomstore.SourceKey, p *Post) bool {
	has := func(parts ...string) bool { return g.erasures.marks[mark(parts...)] }
	source, link, title := string(key), address.Canonical(p.Link), strings.ToLower(p.Title)
	return has("id", source, p.Key.String()) ||
		title != "" && p.Traits.Date != 0 && has("time", source, title, strconv.FormatInt(p.Traits.Date, 10)) ||
		link != "" && !p.SharedLink && (has("link", source, link) || has("copy", link, title))
}
