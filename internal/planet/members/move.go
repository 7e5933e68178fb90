package members

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/index"
)

// A move is a change of address that the config can take.
type move struct {
	// source is as the config has it: at the old address, or if arrived at the new one.
	source       config.Source
	arrived      bool
	old, current string
	// to is current with its credentials.
	to string
}

func planMove(ctx context.Context, p *planet.Planet, from, to string) (*move, error) {
	to = planet.WithScheme(strings.TrimSpace(to))
	if _, err := p.Config.NewSource(to); err != nil {
		return nil, err
	}
	current := address.Public(to)
	sources, err := p.Sources()
	if err != nil {
		return nil, err
	}
	arrived := slices.IndexFunc(sources, func(s config.Source) bool { return s.Section == current })
	s, _, err := sourceNamed(ctx, p, from)
	switch {
	case err != nil && !errors.Is(err, config.ErrNotFound):
		return nil, err
	case arrived >= 0 && (err != nil || s.Address == sources[arrived].Address):
		s, old := sources[arrived], address.Public(planet.WithScheme(strings.TrimSpace(from)))
		if slices.Contains(s.Addresses(), old) {
			return nil, fmt.Errorf("%s is an address of that source already", old)
		}
		if !p.Knows(atomstore.KeyOfSource(old)) {
			return nil, fmt.Errorf("%s is neither in the config nor in the store", old)
		}
		if day, err := config.ParseDay(topList(sources, s).Members[old]["retired"]); err == nil {
			s.Retired = day
		}
		return &move{s, true, old, current, to}, nil
	case err != nil:
		return nil, err
	case arrived >= 0:
		return nil, fmt.Errorf("both %s and %s are sources\nhint: take one out with vesper remove, which keeps its posts, and move again", s.Section, current)
	case s.List != "":
		return nil, fmt.Errorf("%s comes from the reading list %s\nhint: change the address there, run vesper, and move again", s.Section, s.List)
	}
	return &move{s, false, s.Section, current, to}, nil
}

// stored returns the source under the address that has its history.
func (m *move) stored() config.Source {
	s := m.source
	if m.arrived {
		s.Address, s.Section = m.old, m.old
	}
	return s
}

// TryMove reads a source's new address under the source's options, and warns if that seems to be
// another blog. An address that cannot be read is the Failure of the result, and no error.
func TryMove(ctx context.Context, p *planet.Planet, from, to string, public bool) (*Trial, error) {
	m, err := planMove(ctx, p, from, to)
	if err != nil {
		return nil, err
	}
	at, err := p.Config.NewSource(m.to)
	if err != nil {
		return nil, err
	}
	s := m.source
	s.Address, s.Section, s.URL, s.Path = at.Address, at.Section, at.URL, at.Path
	s.Formerly, s.Retired, s.Lapsed = nil, config.Day{}, nil
	t, err := try(ctx, p, m.to, s, public)
	if err != nil {
		return &Trial{Address: m.to, Preview: Preview{Shown: m.current, Name: s.Name, Failure: strings.TrimPrefix(err.Error(), s.Address+": ")}}, ctx.Err()
	}
	known, err := p.CatalogOf(ctx, []config.Source{m.stored()}, catalog.Options{})
	if err == nil && len(known.Sources) == 1 {
		t.warnOfAnotherBlog(known.Sources[0])
	}
	return t, err
}

// warnOfAnotherBlog compares a source's new address with what is stored of it. Hosts share a site's
// name among many blogs, so only the whole link counts.
func (v *Preview) warnOfAnotherBlog(old *catalog.Source) {
	s := v.read
	sameSite := old.State.Feed.Link() != "" && address.Canonical(old.State.Feed.Link()) == address.Canonical(s.State.Feed.Link())
	if len(old.Items) > 0 && countContinued(s, old) == 0 && !sameSite && (v.Title == "" || !sameTitle(s, old)) {
		v.warn(v.Title, "it looks like another blog, with none of the source's posts, another site and another title")
	}
}

// Move records in the config that the source at one address is now at another, and returns the
// two. The config may have either, but not both.
func Move(ctx context.Context, p *planet.Planet, from, to string) (old, current string, err error) {
	m, err := planMove(ctx, p, from, to)
	if err != nil {
		return "", "", err
	}
	s := m.source
	lapsed, err := lapsedAfterMove(p, m.stored())
	if err != nil {
		return "", "", err
	}
	if m.arrived {
		return m.old, m.current, recordArrival(p, m, lapsed)
	}
	// The key goes first, since the first address that the store knows is the key.
	formerly := slices.DeleteFunc(s.Addresses(), func(a string) bool { return a == s.Address || a == m.current })
	if formerly = append([]string{s.Address}, formerly...); len(formerly) == 1 && s.Address == m.current {
		formerly = nil
	}
	return m.old, m.current, config.MoveSource(p.Configs, s.Section, m.to, formerly, lapsed)
}

// recordArrival is Move for a source whose address has been changed already. At no step does the config show what was hidden.
func recordArrival(p *planet.Planet, m *move, lapsed string) (err error) {
	if lapsed != "" {
		err = setOption(p, m.source, "lapsed", strings.Fields(lapsed)...)
	}
	if err == nil {
		err = setOption(p, m.source, "formerly", append([]string{m.old}, m.source.Formerly...)...)
	}
	if err == nil && m.source.Retired.IsSet() {
		err = unretire(p, m.source)
	}
	return err
}

// lapsedAfterMove returns the value of lapsed for a source that moves: what its retirement hid stays hidden.
func lapsedAfterMove(p *planet.Planet, s config.Source) (string, error) {
	var words []string
	for _, l := range s.Lapsed {
		words = append(words, l.Text)
	}
	if after := s.Retired.End(p.Zone()); !after.IsZero() {
		rows, err := index.Of(p.Store).Rows(atomstore.KeyOfSource(s.Address))
		if err != nil {
			return "", err
		}
		until := p.Now()
		if len(rows) > 0 && rows[0].Place().After(until) {
			until = rows[0].Place()
		}
		if until.After(after) {
			words = append(words, s.Retired.String()+".."+until.In(p.Zone()).Format(time.DateOnly))
		}
	}
	return strings.Join(words, " "), nil
}
