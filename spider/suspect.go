package spider

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/format/dates"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/sanitize"
)

const (
	// A domain takes longer than lapsePeriod to expire and be bought.
	lapsePeriod = 60 * 24 * time.Hour
	// severalPosts at once are a backlog, which a blog that wakes up does not have.
	severalPosts = 3
	sampleTitles = 3
	// For its first probation, a source that was found through a redirect may have been a captive portal's.
	probation = 15 * 24 * time.Hour
)

// knownPosts recognizes the posts that a source has had, by id, link or title.
type knownPosts struct {
	keys  map[atomstore.EntryKey]bool
	clues map[clue]bool
	// days has the days on which the stored posts stand.
	days map[int64]bool
}

func dayNumber(t time.Time) int64 { return t.Unix() / (24 * 60 * 60) }

func newKnownPosts(rows []atomstore.Row, ledger *state.Ledger) knownPosts {
	k := knownPosts{map[atomstore.EntryKey]bool{}, map[clue]bool{}, map[int64]bool{}}
	add := func(c clues) { k.clues[c.id], k.clues[c.link], k.clues[c.title] = true, true, true }
	for i := range rows {
		k.keys[rows[i].Key], k.days[dayNumber(rows[i].Place())] = true, true
		add(cluesOfRow(&rows[i]))
	}
	for key := range ledger.Listed {
		k.keys[key] = true
	}
	for key, stone := range ledger.Tombstones {
		k.keys[key] = true
		add(cluesOf(atomstore.LikenessOf("", stone.Link, plainMarks(stone.Title)), time.Time{}))
	}
	delete(k.clues, clue{})
	return k
}

var (
	// stockTitle matches what blog engines call their sample post, and pages that every site has.
	stockTitle = regexp.MustCompile(`(?i)^\PL*(hello,? world|hallo,? welt|hola,? mundo|bonjour tout le monde|ciao mondo|olá,? mundo|halo dunia|привет,? мир|` +
		`welcome( to (jekyll|ghost))?|coming soon|(my )?first post|test|home|about( us| me)?|contact( us)?|privacy policy)\PL*$`)
	// countedLink matches the addresses that every new installation gives out again.
	countedLink = regexp.MustCompile(`(\?(p|id)=|/node/)\d+/?$`)
)

func (k knownPosts) has(it *item) bool {
	c := cluesOf(likenessOf(it), time.Time{})
	// Whoever sets up a blog at the same address has these too, but not of the same day.
	if date := dateOf(it.Entry); len(k.days) > 0 && !date.IsZero() && !k.days[dayNumber(date)] &&
		(stockTitle.MatchString(it.Headline()) || countedLink.MatchString(it.Link()) && !k.clues[c.title] && k.clues[c.link]) {
		return false
	}
	// An id that had to be told apart is one that a new blog engine has given out again.
	return it.ID == it.givenID && (k.keys[it.listedAs] || k.clues[c.id]) || k.keys[it.key] ||
		ownLink(it.Entry) != "" && k.clues[c.link] || k.clues[c.title]
}

// isAnotherFeed reports whether the batch that was just got lists none of the source's posts.
func (r *reader) isAnotherFeed() bool {
	b := r.out.batch
	if b == nil || !r.out.contact.Kind.Traits().LooseIDs || r.onProbation() {
		return false
	}
	rows, err := r.store.Index(r.source.key())
	known := newKnownPosts(rows, &state.Ledger{})
	return err == nil && len(rows) > 0 && !slices.ContainsFunc(b.Entries, func(e *atomstore.Entry) bool {
		return known.has(&item{Entry: e, givenID: e.ID})
	})
}

func (r *reader) onProbation() bool {
	last := &r.out.last
	return last.FoundMoved && r.out.contact.Location == "" && r.now.Sub(last.FirstSuccess) < probation
}

// suspicion returns why the feed seems to have become another one, or "". A pushed batch lists
// only new posts in any case, so all that it can show is that the feed should be polled.
func (in *ingest) suspicion(b *batch.Batch, rows []atomstore.Row, items []*item) string {
	was := &in.state
	if !in.kind.LooseIDs && !in.kind.EventsOnly || in.reading.vouched || in.source.AlwaysApproved || len(items) == 0 {
		return ""
	}
	if slices.ContainsFunc(items, func(it *item) bool { // the usual case
		row, date := in.stored[it.key], dateOf(it.Entry)
		return row != nil && (date.IsZero() || sameSecond(date, row.Place()))
	}) {
		return ""
	}
	known := newKnownPosts(rows, in.ledger)
	if len(known.keys) == 0 || slices.ContainsFunc(items, known.has) {
		return ""
	}
	seen := earlier(was.LastAttempt, in.clock.now) // a planet that was switched off has seen no silence
	if was.Error != "" && was.Failures == 0 {      // nor has one that was offline
		seen = was.LastSuccess
	}
	lapsed := was.Failures > 0 && seen.Sub(was.FailingSince) >= lapsePeriod
	switch change := changeOfIdentity(was.Feed, clean.Feed(b.Feed)); {
	case was.Suspect != nil:
		return was.Suspect.Reason
	case in.kind.EventsOnly && (change == "" || !lapsed && in.reading.last.Kind != state.Feed):
		return "" // a new season may replace all of a calendar, and its name too
	case change != "":
		return "its " + change + " has changed"
	case len(items) < severalPosts:
		return ""
	case lapsed:
		return "it had been failing for months"
	case len(rows) > 0 && seen.Sub(rows[0].Place()) >= lapsePeriod && seen.Sub(was.LastNew) >= lapsePeriod:
		return "it had been silent for months"
	}
	return ""
}

var ordinals = []string{"st", "nd", "rd", "th"}

// changeOfIdentity returns "title", "site" or "language" if a feed now has another, and otherwise "".
func changeOfIdentity(was, is atomstore.Feed) string {
	// A busy feed's title may hold the date, or a count.
	letters := func(t atomstore.Text) string {
		words := strings.FieldsFunc(strings.ToLower(sanitize.Text(t.HTML)), func(r rune) bool { return !unicode.IsLetter(r) })
		return strings.Join(slices.DeleteFunc(words, func(word string) bool { return dates.IsName(word) || slices.Contains(ordinals, word) }), " ")
	}
	language := func(tag string) string {
		primary, _, _ := strings.Cut(strings.ToLower(tag), "-")
		return primary
	}
	switch {
	case letters(was.Title) != "" && letters(was.Title) != letters(is.Title):
		return "title"
	case verdictOn(address.Site(was.Link()), address.Site(is.Link())) == differs:
		return "site"
	case verdictOn(language(was.Lang), language(is.Lang)) == differs:
		return "language"
	}
	return ""
}

// hold reports whether the batch is to be left out, as that of a feed that has become another one.
// The source then stays as it was known, at the address where it was known.
func (in *ingest) hold(b *batch.Batch, rows []atomstore.Row, items []*item) bool {
	s, r := &in.state, in.reading
	reason := in.suspicion(b, rows, items)
	if r.pushed {
		if reason != "" || s.Suspect != nil {
			in.report.Outdated = append(in.report.Outdated, r.Address())
			return true
		}
		return false
	}
	if reason == "" && (s.Suspect == nil || len(items) > 0) {
		if s.Suspect = nil; len(in.ledger.Listed) > 0 && slices.ContainsFunc(items, in.isNewlyListed) {
			s.LastNew = in.clock.now
		}
		return false
	}
	suspect := state.Suspect{Since: in.clock.now, Reason: reason, Title: clean.Line(sanitize.Text(b.Feed.Title.HTML))}
	if s.Suspect != nil {
		suspect.Since, suspect.Reason = earlier(s.Suspect.Since, in.clock.now), s.Suspect.Reason
	}
	// An approval counts once, so that it cannot let in a later owner of the domain.
	if approved := in.source.Approved; !approved.Before(suspect.Since) && !approved.Equal(s.Approved) && len(items) > 0 {
		s.Suspect, s.Approved, s.Feed, s.Was, in.approved = nil, approved, atomstore.Feed{}, nil, true
		return false
	}
	for _, it := range items[:min(len(items), sampleTitles)] {
		if !in.isErased(it) {
			suspect.Sample = append(suspect.Sample, fmt.Sprintf("%.80s", clean.Line(it.Headline())))
		}
	}
	suspect.Title = fmt.Sprintf("%.80s", suspect.Title)
	if shown := s.Shown(r.Address()); s.Suspect == nil {
		in.report.news(shown, fmt.Sprintf("%s; %s\nhint: if it is genuine, run vesper approve %s; if not, vesper retire %[3]s", suspect.Notice(), suspect.Evidence(), address.ForShell(shown)))
	}
	s.Suspect, s.Contact = &suspect, r.last.Contact
	s.Validators, s.WaitUntil, s.Hub, s.Topic = r.contact.Validators, r.contact.WaitUntil, "", ""
	if r.contact.Location != s.Location { // they are of another document than the one that is asked for next
		s.Validators = state.Validators{}
	}
	in.markRead()
	return true
}

func (in *ingest) isNewlyListed(it *item) bool {
	_, listed := in.ledger.Listed[it.listedAs]
	return !listed && in.stored[it.key] == nil
}
