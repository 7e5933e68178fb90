package retention

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/published"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/spider"
)

// The store is checked in two ways. Whenever a writer reads an index it compares it with the sums,
// and flags a source that differs: that is the cheap check of every run, and [Keeper.MendFlagged]
// follows it up. The full check reads every file: [Keeper.Check] on request, and [Keeper.Tend] once a week.

// changedFolder, in the state, is where a writer flags a source.
const changedFolder = "changed"

// Findings are what a check has found, and what it has done about that, a line each.
type Findings struct {
	Faults  []error
	Repairs []string
}

// Check reads every entry, picture and file of the state. With repair it sets damaged files aside,
// rebuilds the indexes, and has the next run fetch what it can.
func (k *Keeper) Check(ctx context.Context, w *atomstore.Writer, repair bool) (Findings, error) {
	return k.check(ctx, w, repair, nil)
}

// MendFlagged repairs the sources that the run has found changed, and returns the news of that.
func (k *Keeper) MendFlagged(ctx context.Context, w *atomstore.Writer) (news []string, err error) {
	flagged, err := state.Folder(w.Store, changedFolder)
	if err != nil || len(flagged) == 0 {
		return nil, err
	}
	return k.repairInRun(ctx, w, flagged)
}

// repairInRun is check with repair, and gives the findings as news.
func (k *Keeper) repairInRun(ctx context.Context, w *atomstore.Writer, only []string) (news []string, err error) {
	found, err := k.check(ctx, w, true, only)
	for _, fault := range found.Faults {
		news = append(news, fault.Error())
	}
	if len(news) > 0 && err == nil {
		news[len(news)-1] += "\nhint: the store is mended: " + strings.Join(found.Repairs, "; ")
	}
	return news, err
}

// A checker is one check.
type checker struct {
	Findings
	*storeEdit
	keeper  *Keeper
	repair  bool
	flagged []string
}

// check looks at only some sources, or if that is nil, at everything.
func (k *Keeper) check(ctx context.Context, w *atomstore.Writer, repair bool, only []string) (_ Findings, err error) {
	c := &checker{keeper: k, repair: repair}
	if c.storeEdit, err = newStoreEdit(w); err != nil {
		return Findings{}, err
	}
	addresses, err := knownSources(w.Store, c.states)
	if err == nil && only == nil {
		err = errors.Join(c.checkState(), c.checkCopies())
	}
	if err == nil {
		c.flagged, err = state.Folder(w.Store, changedFolder)
	}
	for _, key := range slices.Sorted(maps.Keys(addresses)) {
		if err = cmp.Or(err, ctx.Err()); err == nil && (only == nil || slices.Contains(only, string(key))) {
			err = c.checkSource(key, addresses[key])
		}
	}
	if err != nil || !repair || len(c.Faults)+len(c.flagged) == 0 {
		return c.Findings, err
	}
	return c.Findings, cmp.Or(state.SetFile(c.stateChange(), changedFolder, nil), c.commit())
}

func (c *checker) did(format string, args ...any) {
	c.Repairs = append(c.Repairs, fmt.Sprintf(format, args...))
}

// checkState looks at the files that are no source's ledger.
func (c *checker) checkState() error {
	_, damage := state.ReadSources(c.w.Store)
	c.statesChanged = c.statesChanged || damage != nil
	err := c.setAside(damage)
	_, damage = ledger.OpenPlanet(c.w.Store)
	c.planetChanged = c.planetChanged || damage != nil
	err = errors.Join(err, c.setAside(damage))
	for _, file := range []state.Mendable{published.File, state.OutboxFile, state.UpkeepFile} {
		damage := file.Check(c.w.Store)
		if err = errors.Join(err, c.setAside(damage)); damage != nil && c.repair {
			err = errors.Join(err, file.Mend(c.w.Store, c.stateChange()))
		}
	}
	return err
}

// setAside deals with the error, if any, of reading a file of the state. The caller writes the file anew.
func (c *checker) setAside(err error) error {
	damage, damaged := errors.AsType[*state.DamageError](err)
	if !damaged {
		return err
	}
	if c.Faults = append(c.Faults, damage); !c.repair {
		return nil
	}
	c.did("state/%s is set aside in state/%s, and is begun anew", damage.Name, state.DamagedFolder)
	return state.SetAside(c.w.Store, c.stateChange(), damage.Name)
}

// checkCopies deletes a damaged picture. The sweep that ends a repair then has it fetched again,
// and rewrites a damaged record.
func (c *checker) checkCopies() error {
	record, err := copies.Read(c.w.Store)
	if err != nil {
		return err
	}
	damaged, err := copies.Damaged(c.w.Store)
	err = errors.Join(err, c.setAside(record.Damage))
	for _, name := range damaged {
		if c.Faults = append(c.Faults, fmt.Errorf("state/%s is not the picture that was copied", name)); c.repair {
			c.did("state/%s is deleted, and the next run asks for that picture again", name)
			err = errors.Join(err, state.SetFile(c.stateChange(), name, nil))
		}
	}
	return err
}

func (c *checker) checkSource(key atomstore.SourceKey, address string) error {
	faults, err := index.Verify(c.w.Store, key)
	if err != nil {
		return err
	}
	st, err := readStock(c.w.Store, index.Of(c.w.Store), key, address)
	if err != nil {
		return err
	}
	if err := c.setAside(st.damage); err != nil {
		return err
	}
	switch missing := len(st.missing(st.rows)); {
	case len(faults) > 0:
	case missing > 0:
		faults = append(faults, fmt.Errorf("entries/%s: %d of its entries are missing", key, missing))
	case slices.Contains(c.flagged, string(key)):
		faults = append(faults, fmt.Errorf("entries/%s: its files were changed by something other than Vesper", key))
	}
	if c.Faults = append(c.Faults, faults...); !c.repair || len(faults) == 0 && st.damage == nil {
		return nil
	}
	return c.repairSource(c.edit(st))
}

// missing returns the posts that the ledger has as stored, and that are not among the rows.
func (s *stock) missing(rows []index.Row) []atomstore.EntryKey {
	there := make(map[atomstore.EntryKey]bool, len(rows))
	for i := range rows {
		there[rows[i].Key] = true
	}
	return slices.DeleteFunc(s.ledger.Keys(func(r *ledger.Record) bool { return r.Status.IsStored() }), func(key atomstore.EntryKey) bool { return there[key] })
}

func (c *checker) repairSource(s *sourceEdit) error {
	indexed := map[atomstore.EntryKey]match.Traits{}
	for _, row := range index.OnDisk(c.w.Store, s.key) { // it may still have what is lost
		indexed[row.Key] = s.ledger.Traits(&row)
	}
	rows, damaged, err := index.Repair(s.change)
	if err != nil {
		return err
	}
	c.did("entries/%s: its index is rebuilt", s.key)
	if len(damaged) > 0 {
		c.did("entries/%s: damaged files set aside in state/%s: %d", s.key, state.DamagedFolder, len(damaged))
	}
	listed, lost := 0, s.missing(rows)
	for _, key := range lost {
		r, data := s.ledger.Posts[key], damaged[key]
		if r.Set(ledger.Lost, cmp.Or(indexed[key], traitsOfDamaged(data))); data != nil {
			r.Reason = problem.Plain(fmt.Sprintf("damaged, and is set aside as state/%s/%s.atom.bad", state.DamagedFolder, damagedName(s.key, key)))
		}
		if r.Position > 0 {
			listed++
		}
	}
	if listed > 0 && !c.keeper.isFetched(s.key) {
		listed = 0
	}
	if listed > 0 {
		c.did("entries/%s: lost posts that its source last listed, and is asked for again: %d", s.key, listed)
	}
	if listed < len(lost) {
		c.did("entries/%s: lost posts that only a backup can bring back: %d", s.key, len(lost)-listed)
	}
	for _, r := range s.ledger.Posts { // an entry that was altered is still there, and would pass for unchanged
		r.Digest = ""
	}
	s.refetch()
	return s.save()
}

// isFetched reports whether a source may still be read, as a retired or removed one is not.
func (k *Keeper) isFetched(key atomstore.SourceKey) bool {
	sources, err := k.Sources()
	return err != nil || slices.ContainsFunc(k.SpiderSources(sources), func(s spider.Source) bool {
		return atomstore.KeyOfSource(s.Address) == key
	})
}
