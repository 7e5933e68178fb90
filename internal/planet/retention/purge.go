package retention

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/published"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// applyErasures purges the store if it has not been cleared of the config's erasures, or if that is
// due. So a post stays erased when the store is lost, restored or kept elsewhere.
func (k *Keeper) applyErasures(ctx context.Context, w *atomstore.Writer, u *state.Upkeep, due bool) (news []string, err error) {
	hide := k.Config.Planet.Hide
	planet, err := ledger.OpenPlanet(w.Store)
	if state.Tolerate(err) != nil {
		return nil, err
	}
	if len(newErasures(planet, hide)) == 0 && (len(planet.Erased) == 0 || !due && u.Erased == sumOfErasures(hide)) {
		return nil, nil
	}
	u.Erased = sumOfErasures(hide)
	stocks, err := k.readStocks(ctx, w.Store)
	if err != nil {
		return nil, err
	}
	return k.purge(ctx, w, stocks, hide, nil)
}

func sumOfErasures(hide []string) string {
	lines := newErasures(&ledger.Planet{}, hide)
	slices.Sort(lines)
	return strconv.FormatUint(uint64(digest.Sum(0).Text(lines...)), 16)
}

func newErasures(planet *ledger.Planet, hide []string) (lines []string) {
	known := make(map[string]bool, len(planet.Erased))
	for _, line := range planet.Erased {
		known[line] = true
	}
	for _, line := range hide {
		if ledger.IsErasure(line) && !known[line] {
			lines, known[line] = append(lines, line), true
		}
	}
	return lines
}

// purge deletes every word of the erased posts and sources from the store, and saves the lines, in
// one commit. Doomed are sources that go though this reading of the config still has them.
func (k *Keeper) purge(ctx context.Context, w *atomstore.Writer, stocks stockList, hide []string, doomed map[atomstore.SourceKey]string) (news []string, err error) {
	sources, err := k.Sources()
	if err != nil {
		return nil, err
	}
	sources = slices.DeleteFunc(slices.Clone(sources), func(s config.Source) bool { return doomed[atomstore.KeyOfSource(s.Address)] != "" })
	planet, err := ledger.OpenPlanet(w.Store)
	if state.Tolerate(err) != nil {
		return nil, err
	}
	fresh := newErasures(planet, hide)
	planet.Erased = append(planet.Erased, fresh...)
	leaving := erasedSources(planet, ledger.ParseErasures(fresh), stocks, byKey(sources))
	if news, err = k.resolveNames(ctx, planet, stocks, fresh); err != nil {
		return nil, err
	}
	if len(leaving)+len(doomed) > 0 && k.XMPP != nil {
		if err := k.unsubscribe(ctx, w, sources); err != nil {
			return nil, err
		}
	}
	all, err := newStoreEdit(w)
	if err != nil {
		return nil, err
	}
	all.planet, all.planetChanged = planet, true
	erasures, erased := planet.Erasures(), map[published.Post]bool{}
	for _, s := range stocks {
		if leaving[s.key] = leaving[s.key] || doomed[s.key] != ""; leaving[s.key] {
			err = all.edit(s).forget(erasedWithSource)
		} else {
			err = all.edit(s).purge(erasures, erased)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(all.changes) > 0 {
		err = purgeState(w.Store, all.stateChange(), func(p published.Post) bool { return erased[p] || leaving[p.Source] })
	}
	if err != nil {
		return nil, err
	}
	return news, all.commit()
}

// purgeState takes the words of some posts out of the files that are no source's own, without waiting for a build.
func purgeState(store *atomstore.Store, change *atomstore.Change, gone func(published.Post) bool) error {
	record, err := published.File.Read(store)
	if err != nil {
		return err
	}
	record.Forget(gone)
	names, err := state.Files(store)
	for _, name := range names {
		if strings.HasPrefix(name, published.ManifestPrefix) && strings.HasSuffix(name, ".txt") {
			text, readErr := state.File(store, name)
			err = errors.Join(err, readErr, state.SetFile(change, name, published.BlindManifest(text)))
		}
	}
	// Nobody can tell which titles a damaged state file holds.
	return errors.Join(err, published.File.Stage(store, change, record),
		discardDamaged(store, change, func(name string) bool { return strings.HasSuffix(name, ".json.bad") }))
}

// erasedSources returns those that have left the config, and that a new line or a name erases.
func erasedSources(planet *ledger.Planet, fresh *ledger.Erasures, stocks []*stock, configured map[atomstore.SourceKey]*config.Source) map[atomstore.SourceKey]bool {
	leaving, names := map[atomstore.SourceKey]bool{}, planet.Erasures().Names
	for _, s := range stocks {
		if configured[s.key] != nil || s.address == "" {
			continue
		}
		if fresh.HasSource(s.address) {
			leaving[s.key] = true
		}
		for line := range names {
			if ledger.ParseErasures([]string{line}).HasSource(s.address) {
				leaving[s.key], planet.Spent = true, append(planet.Spent, line)
			}
		}
	}
	return leaving
}

// resolveNames adds the lines of the posts that were erased by name, where there was no store.
func (k *Keeper) resolveNames(ctx context.Context, planet *ledger.Planet, stocks stockList, fresh []string) (news []string, err error) {
	names := planet.Erasures().Names
	if len(names) == 0 {
		return nil, nil
	}
	c, err := k.CatalogFrom(ctx, stocks)
	if err != nil {
		return nil, err
	}
	for _, line := range slices.Sorted(maps.Keys(names)) {
		found := named(stocks, names[line], match.Name{Key: names[line].Key}) // or its page on the planet
		if len(found) == 0 {
			found = publishedAs(c, stocks, names[line])
		}
		if len(found) == 0 {
			continue // it is kept out if it comes
		}
		planet.Spent = append(planet.Spent, line)
		if x, err := planErasePost(c, stocks, found); err != nil {
			news = append(news, fmt.Sprintf("the hide list's line %s: %v", line, err))
		} else {
			planet.Erased = append(planet.Erased, x.lines...)
		}
	}
	for _, line := range fresh {
		if _, isName := names[line]; isName && len(stocks) > 0 && !slices.Contains(planet.Spent, line) {
			news = append(news, fmt.Sprintf("the hide list's line %s names no stored post or source, so nothing was erased\n"+
				"hint: erase it again, by the post's link on the planet or by the address of its feed", line))
		}
	}
	return news, nil
}

// publishedAs returns the posts whose links, with a stand-in for their source's key, are a name.
func publishedAs(c *catalog.Catalog, stocks []*stock, name match.Name) []sighting {
	names := match.NewNames([]match.Name{name}, nil)
	for _, s := range c.Sources {
		for i := 0; i < len(s.Items) && s.HasKey(); i++ {
			if s.Items[i].IsAmong(names) {
				return named(stocks, ledger.NameOf(s.Items[i].Link()))
			}
		}
	}
	return nil
}

// purge erases those of a source's posts that are to be, adds them to done, and ends the edit.
func (s *sourceEdit) purge(erasures *ledger.Erasures, done map[published.Post]bool) error {
	guard, suspects := erasures.Guard(s.ledger), []sighting(nil)
	for seen := range s.sightings {
		if !seen.isErased() && (guard.MayHave(seen.subject().Link) || s.ledger.Posts[seen.entry].Status == ledger.Erased) {
			suspects = append(suspects, seen)
		}
	}
	if len(suspects) == 0 {
		return nil
	}
	links, changed := map[uint64]int{}, false
	for post := range s.sightings {
		links[post.subject().Link]++
	}
	for _, seen := range suspects {
		post := seen.post()
		post.SharedLink = links[post.Traits.Link] > 1
		key, erased := guard.Find(&post)
		if !erased && s.ledger.Posts[seen.entry].Status != ledger.Erased { // else a backup has brought its file back
			continue
		}
		if !changed {
			if err := s.completeIndex(); err != nil {
				return err
			}
		}
		changed, done[published.Post{Source: s.key, Entry: post.Key}] = true, true
		if err := s.erase(&post, key); err != nil {
			return err
		}
	}
	if !changed {
		return nil
	}
	return s.save()
}

// completeIndex rebuilds the writer's index if it lacks a file that the reader's has.
func (s *sourceEdit) completeIndex() error {
	rows, err := index.Of(s.all.w).Rows(s.key)
	if err != nil || len(rows) != len(s.rows) {
		_, err = index.Rebuild(s.all.w, s.key)
	}
	return err
}

// erase leaves of a post only its record, under a key, with nothing readable.
func (s *sourceEdit) erase(post *ledger.Post, key atomstore.EntryKey) error {
	_, err := s.change.Delete(post.Key)
	err = errors.Join(err, s.ledger.Discard(s.change, post.Key), discardDamaged(s.all.w.Store, s.change, func(name string) bool {
		return strings.HasPrefix(name, damagedName(s.key, post.Key))
	}))
	r := s.ledger.Of(post.Key)
	if key != post.Key {
		r.ListedAs, s.ledger.Posts[key] = cmp.Or(r.ListedAs, post.Key), r
		delete(s.ledger.Posts, post.Key)
	}
	r.Set(ledger.Erased, post.Traits)
	r.ID, r.Title, r.Link, r.Arrived = "", "", "", 0
	if known := s.all.states.ByAddress[s.address]; known != nil {
		known.Problems = slices.DeleteFunc(known.Problems, post.IsSubjectOf)
		known.PruneCodes()
		known.Held = slices.DeleteFunc(known.Held, func(h state.Held) bool { return h.Link == post.Link && h.Title == post.Title })
		if s.all.statesChanged = true; known.Suspect != nil {
			known.Suspect.Sample = nil
		}
	}
	return err
}
