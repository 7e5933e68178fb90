package agenda

import (
	"cmp"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// A Proof says why two sources' occurrences are one.
type Proof string

// The proofs.
const (
	SameUID   Proof = "the same UID"
	SameText  Proof = "the same title, times and description"
	SameLink  Proof = "the same start and link, and like titles"
	SamePlace Proof = "the same start and place, and like titles"
	LikeTitle Proof = "the same start, and titles that share rare words"
	SameDay   Proof = "the same title and place, and times that overlap"
	Moved     Proof = "like titles, and had the same start and place until one was moved"
)

// Merge returns some of a catalog's occurrences with each shown once, crediting all the sources that
// list it. In doubt two stay two: a duplicate is a blemish, but a wrong merge sends people to the wrong
// door. One source's occurrences are never merged, since a festival may have two of a kind at once.
// The order is kept, and the argument is not modified.
func Merge(c *catalog.Catalog, all []*Occurrence) []*Occurrence {
	if !slices.ContainsFunc(all, func(o *Occurrence) bool { return o.Item.Source != all[0].Item.Source }) {
		return slices.Clone(all)
	}
	m := &merger{judge: newJudge(c.Events), copies: make([]member, len(all))}
	for i, o := range all {
		m.copies[i] = member{Occurrence: o, listing: m.listing(o, o.Location)}
	}
	uids := m.joinByUID()
	m.joinByStart()
	m.joinByDay()
	merged := make([]*Occurrence, 0, len(all))
	for i := range m.copies {
		switch o := &m.copies[i]; {
		case o.group == nil && !uids.outdated(o):
			merged = append(merged, o.Occurrence)
		case o.group != nil && o.group.members[0] == o:
			merged = append(merged, o.group.combine())
		}
	}
	uids.keepIdentitiesApart(merged)
	// A copy that has been rescheduled may have taken the place of one that has not.
	slices.SortStableFunc(merged, func(a, b *Occurrence) int { return a.Start.Compare(b.Start) })
	return merged
}

type merger struct {
	*judge
	copies []member
}

// A member is an occurrence that may be a copy of others.
type member struct {
	*Occurrence
	listing *listing
	group   *group // nil while it is alone
}

// A group is the copies of one occurrence.
type group struct {
	members []*member
	proof   Proof // that of the last to join
}

func (g *group) combine() *Occurrence {
	copies := make([]*Occurrence, len(g.members))
	for i, o := range g.members {
		copies[i] = o.Occurrence
	}
	slices.SortFunc(copies, byStart)
	return combine(copies, g.proof)
}

func (o *member) fellows() []*member {
	if o.group == nil {
		return []*member{o}
	}
	return o.group.members
}

// join makes one group of those of a and b, unless they have a source in common, or two members that are apart.
func join(a, b *member, proof Proof, apart func(x, y *member) bool) {
	if a.group != nil && a.group == b.group {
		return
	}
	for _, x := range a.fellows() {
		for _, y := range b.fellows() {
			if x.Item.Source == y.Item.Source || apart(x, y) {
				return
			}
		}
	}
	g := &group{slices.Concat(a.fellows(), b.fellows()), proof}
	for _, o := range g.members {
		o.group = g
	}
}

// A candidate is a member as it is listed now, or as it was before a move.
type candidate struct {
	*member
	as     *listing
	start  time.Time
	former bool
}

// joinByStart compares the occurrences that start together, and then those that once did.
func (m *merger) joinByStart() {
	type moment struct {
		unix   int64
		allDay bool
	}
	at := map[moment][]candidate{}
	var moments, left []moment
	for i := range m.copies {
		o := &m.copies[i]
		k := moment{o.Start.Unix(), o.AllDay}
		if at[k] = append(at[k], candidate{o, o.listing, o.Start, false}); len(at[k]) == 2 {
			moments = append(moments, k)
		}
	}
	for _, k := range moments {
		m.pair(at[k], m.ties(at[k]))
	}
	for i := range m.copies {
		o := &m.copies[i]
		for _, was := range o.formerly() {
			k := moment{was.start.Unix(), was.allDay}
			if n := len(at[k]); n > 0 && !at[k][n-1].former {
				left = append(left, k)
			}
			at[k] = append(at[k], candidate{o, m.listing(o.Occurrence, was.location), was.start, true})
		}
	}
	for _, k := range left {
		m.pair(at[k], m.ties(at[k]))
	}
}

// maxCandidates bounds the work where very many events with one word start at one time.
const maxCandidates = 48

// A tie says that two candidates, given by their indexes, have enough in common.
type tie struct {
	ends [2]int
	verdict
}

// pair joins those among some candidates that are tied, the surest first.
func (m *merger) pair(list []candidate, ties []tie) {
	tiesOf := map[int][]tie{}
	slices.SortStableFunc(ties, func(a, b tie) int { return cmp.Compare(b.score, a.score) })
	for _, t := range ties {
		tiesOf[t.ends[0]], tiesOf[t.ends[1]] = append(tiesOf[t.ends[0]], t), append(tiesOf[t.ends[1]], tie{[2]int{t.ends[1], t.ends[0]}, t.verdict})
	}
	// A copy that fits two different events about as well, as "The Red Lion" does those of two towns, joins neither.
	torn := func(own, other int, score float64) bool {
		return slices.ContainsFunc(tiesOf[own], func(t tie) bool {
			return t.score > score-perPlaceWord && t.ends[1] != other && m.differ(list[other], list[t.ends[1]])
		})
	}
	for _, t := range ties {
		a, b := list[t.ends[0]], list[t.ends[1]]
		if a.group != nil && a.group == b.group || torn(t.ends[0], t.ends[1], t.score) || torn(t.ends[1], t.ends[0], t.score) {
			continue
		}
		moved := a.former || b.former
		if moved {
			t.proof = Moved
		}
		join(a.member, b.member, t.proof, func(x, y *member) bool {
			return t.proof == SameDay && !near(x.Occurrence, y.Occurrence) ||
				!moved && m.judged(candidate{x, x.listing, x.Start, false}, candidate{y, y.listing, y.Start, false}).apart
		})
	}
}

// ties finds the pairs with enough in common. They share a word of the title, so no others are compared.
func (m *merger) ties(list []candidate) (ties []tie) {
	having, comparedWith := map[string][]int{}, make([]int, len(list))
	for i, a := range list {
		for _, word := range a.as.keys {
			earlier := having[word]
			for _, k := range earlier[max(0, len(earlier)-maxCandidates):] {
				if b := list[k]; comparedWith[k] != i && a.Item.Source != b.Item.Source {
					if v := m.judged(b, a); v.score >= enough {
						ties = append(ties, tie{[2]int{k, i}, v})
					}
					comparedWith[k] = i
				}
			}
			having[word] = append(earlier, i)
		}
	}
	return ties
}

// judged adds what the times say to the verdict on two listings.
func (m *merger) judged(a, b candidate) verdict {
	v := m.compare(a.as, b.as)
	switch longer := (a.End.Sub(a.Start) - b.End.Sub(b.Start)).Abs(); {
	case longer > 24*time.Hour: // an exhibition and one of its days: as one, they would lose the other days
		v.score = 0
	case longer == 0 && v.verbatim:
		return verdict{score: enough + max(v.score, 0), proof: SameText, places: v.places}
	}
	return v
}

// differ reports whether two candidates that a third is like are different events.
func (m *merger) differ(a, b candidate) bool {
	if a.member == b.member || a.group != nil && a.group == b.group {
		return false
	}
	v := m.judged(a, b)
	return v.apart || v.places == elsewhere || v.places == unlike && v.score < enough
}
