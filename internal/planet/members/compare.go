package members

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// A Comparison is how a planet's sources differ from those of an earlier config.
type Comparison struct {
	New, Changed []*Preview
	// Removed are addresses.
	Removed []string
}

// Compare previews the sources that are new or changed since the config in a file. It asks no
// other host, needs no store, and writes nothing that lasts.
func Compare(ctx context.Context, p *planet.Planet, baseFile string) (result Comparison, err error) {
	before, err := baseSettings(ctx, p, baseFile)
	if err != nil {
		return result, err
	}
	differs := func(s config.Source) bool {
		was, known := before[s.Section]
		return !known || !was.equal(settingsOf(p, s))
	}
	var all, picked []config.Source
	var previews []*Preview
	err = p.InScratch(func(scratch *planet.Planet, w *atomstore.Writer) error {
		if all, err = withMembers(ctx, scratch, w, func(list *config.Source) bool { return list.Path != "" || differs(*list) }); err != nil {
			return err
		}
		states, err := state.ReadSources(scratch.Store)
		if err != nil {
			return err
		}
		// A list's file may have been broken while its section stayed the same.
		picked = slices.DeleteFunc(slices.Clone(all), func(s config.Source) bool {
			return !differs(s) && (!s.Kind.IsList() || states.Of(s.Address).Error == "")
		})
		if err := fetchInto(ctx, scratch, w, slices.DeleteFunc(slices.Clone(picked), func(s config.Source) bool { return s.Kind.IsList() })); err != nil {
			return err
		}
		previews, err = previewsOf(ctx, scratch, picked)
		return err
	})
	if err != nil {
		return result, err
	}
	others, err := allThatIsKnown(ctx, p, all, previews)
	for i, v := range previews {
		v.warnOfDuplicate(others)
		if slices.ContainsFunc(picked[i].Addresses(), func(a string) bool { _, known := before[a]; return known }) {
			result.Changed = append(result.Changed, v)
		} else {
			result.New = append(result.New, v)
		}
	}
	for _, s := range all {
		for _, address := range s.Addresses() {
			delete(before, address)
		}
	}
	result.Removed = slices.Sorted(maps.Keys(before))
	return result, err
}

// settings are what a config says of one source.
type settings struct {
	url, fingerprint string
	// options leave out those of the whole planet, a change to which is no change of a member.
	options map[string]string
}

func (s settings) equal(other settings) bool {
	return s.url == other.url && s.fingerprint == other.fingerprint && maps.Equal(s.options, other.options)
}

func settingsOf(p *planet.Planet, source config.Source) settings {
	source.Address = source.Section // which of its addresses is the key depends on the store
	s := settings{fingerprint: p.Spider.Fingerprint(p.SpiderSource(source)), options: maps.Clone(source.Options)}
	if source.Path == "" {
		s.url = source.URL
	}
	maps.DeleteFunc(s.options, func(key, value string) bool { return p.Config.Planet.Options[key] == value })
	return s
}

// baseSettings reads the earlier config, which may have errors: the change may be their mend.
func baseSettings(ctx context.Context, p *planet.Planet, file string) (map[string]settings, error) {
	c, err := config.Load(file)
	if c == nil {
		return nil, err
	}
	base := p.Under(c)
	before := map[string]settings{}
	return before, base.InScratch(func(scratch *planet.Planet, w *atomstore.Writer) error {
		sources, err := withMembers(ctx, scratch, w, func(list *config.Source) bool {
			// In a second checkout, the earlier version of a list lies beside the earlier config.
			beside, _ := filepath.Abs(filepath.Join(filepath.Dir(file), list.Address)) // what is not found is not used
			if _, err := os.Stat(beside); err == nil && list.Path != "" {
				list.Path, list.URL = beside, address.OfFile(beside)
			}
			return list.Path != ""
		})
		for _, s := range sources {
			before[s.Section] = settingsOf(base, s)
		}
		return err
	})
}

// withMembers fetches into a scratch planet the reading lists that pick wants, which it may
// edit, and those that they name. It returns the sources with their members.
func withMembers(ctx context.Context, p *planet.Planet, w *atomstore.Writer, pick func(*config.Source) bool) ([]config.Source, error) {
	seen := map[string]bool{}
	for {
		sources, err := p.Sources()
		var lists []config.Source
		for _, s := range sources {
			if s.Kind.IsList() && !seen[s.Address] && pick(&s) {
				seen[s.Address], lists = true, append(lists, s)
			}
		}
		if len(lists) == 0 {
			return sources, err
		}
		if err := fetchInto(ctx, p, w, lists); err != nil {
			return nil, err
		}
	}
}

// allThatIsKnown returns all that is known of the sources: from a preview, from the planet's store
// if it has one, or else from the config alone. Those with a preview come last.
func allThatIsKnown(ctx context.Context, p *planet.Planet, sources []config.Source, previews []*Preview) ([]*catalog.Source, error) {
	c, err := p.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	stored, previewed := planet.ByAddress(c), map[string]bool{}
	var old, fresh []*catalog.Source
	for _, v := range previews {
		previewed[v.Shown], fresh = true, append(fresh, v.read)
	}
	for _, s := range sources {
		switch {
		case previewed[s.Section]:
		case stored[s.Address] != nil:
			old = append(old, stored[s.Address])
		default:
			unread := new(catalog.Source)
			unread.Address, unread.Name, unread.Link = s.Section, s.Name, s.Link
			old = append(old, unread)
		}
	}
	return append(old, fresh...), nil
}
