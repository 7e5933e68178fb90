package upgrade

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// The forms of format 1.
type (
	oldLedger struct {
		Listed map[atomstore.EntryKey]struct {
			As   atomstore.EntryKey `json:"as"`
			Held *state.Held        `json:"held"`
		} `json:"listed"`
		Repeated   []atomstore.EntryKey                `json:"repeated"`
		Tombstones map[atomstore.EntryKey]oldTombstone `json:"tombstones"`
	}
	oldTombstone struct {
		Link     string    `json:"link"`
		Title    string    `json:"title"`
		Expunged bool      `json:"expunged"`
		Updated  time.Time `json:"updated"`
	}
	oldStamp struct {
		At      time.Time `json:"at"`
		Expunge int64     `json:"expunge"`
	}
	oldBin struct {
		Address string    `json:"address"`
		Removal *oldStamp `json:"removal"`
		Items   map[atomstore.EntryKey]struct {
			oldStamp
			Cause    string             `json:"cause"`
			Keep     int                `json:"keep"`
			Filter   string             `json:"filter"`
			Filters  string             `json:"filters"`
			ListedAs atomstore.EntryKey `json:"listed_as"`
		} `json:"items"`
	}
)

// upgradeLedgers stages the state of the sources and the planet's ledger.
func (u *upgrade) upgradeLedgers() error {
	states, damage := state.ReadSources(u.w.Store)
	files, filesErr := state.Files(u.w.Store)
	sources, sourcesErr := u.w.Sources()
	binned, binErr := ledger.InBin(u.w.Store)
	if err := errors.Join(state.Tolerate(damage), filesErr, sourcesErr, binErr, u.upgradePlanet()); err != nil {
		return err
	}
	known := map[atomstore.SourceKey]*state.Source{}
	for address, s := range states.ByAddress {
		known[atomstore.KeyOfSource(address)] = s
		upgradeState(s)
	}
	for _, name := range files {
		if source, ok := ledger.SourceOf(strings.Replace(name, ".arrivals", "", 1)); ok {
			sources = append(sources, source)
		}
	}
	for _, source := range slices.Compact(slices.Sorted(slices.Values(append(sources, binned...)))) {
		if err := u.upgradeSource(source, cmp.Or(known[source], &state.Source{})); err != nil {
			return err
		}
	}
	if damage == nil {
		u.err = errors.Join(u.err, u.upgradeHosts(states), state.Write(u.change, state.SourcesFile, states))
	}
	if len(u.planet.Erased)+len(u.planet.Blacklist)+len(u.planet.Fates) > 0 {
		u.err = errors.Join(u.err, u.planet.Save(u.w.Store, u.change))
	}
	return nil
}

func (u *upgrade) upgradePlanet() (err error) {
	if u.planet, err = ledger.OpenPlanet(u.w.Store); state.Tolerate(err) != nil {
		return err
	}
	if marks := take[[]ledger.Mark](u, "erased.json"); len(marks) > 0 {
		u.planet.Erased = append(u.planet.Erased, ledger.MarksLine(marks))
	}
	for name, stone := range take[map[string]oldTombstone](u, "blacklist.json") {
		if u.planet.Blacklist == nil {
			u.planet.Blacklist = ledger.Blacklist{}
		}
		u.planet.Blacklist[name] = ledger.ByLinkAndTitle(stone.Link, stone.Title)
	}
	files, err := state.Folder(u.w.Store, "gone")
	for _, file := range files {
		gone, readErr := state.Read[map[string][]ledger.Mark](u.w.Store, "gone/"+file)
		for fate, marks := range *gone {
			u.planet.AddMarks(fate, marks)
		}
		err = errors.Join(err, state.Tolerate(readErr))
	}
	return errors.Join(err, state.SetFile(u.change, "gone", nil))
}

var oldLapse = regexp.MustCompile(`^(404|410):|no such host|HTML|web page`)

func upgradeState(s *state.Source) {
	if s.Lapse == nil && s.Failures > 0 && oldLapse.MatchString(s.Error) {
		s.Lapse = &state.Span{From: s.FailingSince, To: s.LastAttempt}
	}
	if s.FirstSuccess.IsZero() {
		s.FirstAttempt = cmp.Or(s.FirstAttempt, s.FailingSince)
	}
	if s.Error != "" && s.LastFailure.IsZero() { // version 0.1 told of every failure at once
		s.Told, s.LastFailure = s.FailingSince, s.LastAttempt
	}
	if s.Suspect != nil && !strings.Contains(s.Suspect.Reason, "its earlier posts") {
		s.Suspect.Reason = "it lists none of its earlier posts; " + s.Suspect.Reason
		// Whether it had lapsed was not kept, and it must not get out by the upgrade.
		s.Lapse = &state.Span{From: s.Suspect.Since.AddDate(-1, 0, 0), To: s.Suspect.Since}
	}
}

func (u *upgrade) upgradeSource(source atomstore.SourceKey, s *state.Source) error {
	rows, err := index.Of(u.w).Rows(source)
	if err != nil {
		return err
	}
	l, damage := ledger.Open(u.w.Store, source)
	old, err := state.Read[oldLedger](u.w.Store, ledger.File(source))
	if err := state.Tolerate(cmp.Or(damage, err)); err != nil {
		return err
	}
	arrivals := take[map[atomstore.EntryKey]int64](u, string(source)+".arrivals.json")
	if damage != nil || err != nil {
		return state.SetFile(u.change, l.BinFolder()+"/list.json", nil) // its bin is recovered from the files
	}
	if old.Listed != nil {
		s.Settings = "" // the next run reads it in full, which gives the true positions, and what a held feed lists
	}
	for key, stone := range old.Tombstones {
		r := l.Of(key)
		r.Set(ledger.Deleted, ledger.ByLinkAndTitle(stone.Link, stone.Title))
		if r.Updated = stone.Updated.Unix(); stone.Expunged {
			r.Status, r.Updated = ledger.Expunged, 0
		}
	}
	u.upgradeBin(l)
	l.Memo = upgradeMemo(l.Memo)
	l.Align(rows)
	for key, at := range arrivals {
		if l.Posts[key] == nil && s.Kind != "" { // not a folder's, so it has left the store
			l.Of(key).Status = ledger.Unusable
		}
		l.Of(key).Arrived = at
	}
	l.Built = l.Built || arrivals != nil
	upgradeListing(l, old, rows)
	for i := range rows {
		r := l.Posts[rows[i].Key]
		if r.Seen == 0 && r.Arrived != 0 && !rows[i].Marks.Has(atomstore.Imported) {
			r.Seen, r.Date = max(r.Arrived, rows[i].Place().Unix()), rows[i].Traits().Date
		}
		// An id that was given to several posts had a suffix for each.
		if len(old.Repeated) > 0 {
			if e, err := u.w.Read(source, rows[i].Key); err == nil {
				if given := atomstore.KeyOfEntry(oldSuffix.ReplaceAllString(e.ID, "")); slices.Contains(old.Repeated, given) && given != rows[i].Key {
					r.ListedAs = given
				}
			}
		}
	}
	if l.Read = l.Read || ledger.Exists(u.w.Store, source) && !s.LastSuccess.IsZero(); s.Kind.Traits().LooseIDs && findVanished(l, rows) {
		s.ProbeAt = s.LastAttempt
	}
	return l.Save(u.change)
}

var oldSuffix = regexp.MustCompile(`(;[0-9a-f]{8}){1,2}$`)

func (u *upgrade) upgradeBin(l *ledger.Ledger) {
	bin := take[oldBin](u, l.BinFolder()+"/list.json")
	if bin.Removal != nil {
		u.err = errors.Join(u.err, l.PutSourceInBin(u.change, cmp.Or(bin.Address, string(l.Source)), ledger.Stay{Since: bin.Removal.At, Expunge: bin.Removal.Expunge}))
	}
	for key, item := range bin.Items {
		e, err := l.ReadBin(key)
		if err != nil {
			continue // it is recovered as a file without a record
		}
		r := l.NoteInBin(e, ledger.Status(item.Cause), ledger.Stay{Since: item.At, Expunge: item.Expunge, Keep: item.Keep, Filters: item.Filters})
		if r.ListedAs = item.ListedAs; item.Cause == "filtered" {
			r.Status, r.Reason = ledger.Dropped, problem.New("dropped", "dropped by %s", item.Filter)
		}
	}
}

// upgradeListing takes the order of the places for that of the listing, which was not kept.
func upgradeListing(l *ledger.Ledger, old *oldLedger, rows []index.Row) {
	for listedAs, listing := range old.Listed {
		key := cmp.Or(listing.As, listedAs)
		if held := listing.Held; held != nil && l.Posts[key] == nil {
			r := l.Of(key)
			r.Set(ledger.Dropped, ledger.ByLinkAndTitle(held.Link, held.Title))
			if r.ID, r.Title, r.Link, r.Reason = held.ID, held.Title, held.Link, problem.Plain(held.Reason); !strings.HasPrefix(held.Reason, "dropped") {
				r.Status = ledger.Waiting
			}
		}
		if r := l.Posts[key]; r != nil {
			if r.Position = 1; key != listedAs {
				r.ListedAs = listedAs
			}
		}
	}
	position := 0
	for i := range rows {
		if r := l.Posts[rows[i].Key]; r.Position > 0 && old.Listed != nil {
			position++
			r.Position = position
		}
	}
}

// findVanished has the pages probed of the posts that had left from inside the feed's window. That
// reaches to where the listed posts are furthest ahead of the others, which leaves out a pinned post.
func findVanished(l *ledger.Ledger, rows []index.Row) (found bool) {
	end, lead, best := 0, 0, 0
	for i := range rows {
		if l.Posts[rows[i].Key].Position == 0 {
			lead--
		} else if lead++; lead >= best {
			end, best = i+1, lead
		}
	}
	for i := range rows[:end] {
		if r := l.Posts[rows[i].Key]; r.Position == 0 && r.Status == ledger.Stored && r.Probe == nil {
			r.Probe, found = &ledger.Probe{Next: 1}, true
		}
	}
	return found
}
