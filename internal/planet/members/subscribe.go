package members

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/format/feed"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/reports"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

// A Trial is what an address turned out to be.
type Trial struct {
	Preview
	// Address is what to subscribe to: the feed behind a page, or where it has moved.
	// It keeps the credentials that were given; Shown does not.
	Address string

	// removed is its section's name, if Remove has set that aside.
	removed string
	// declared is the kind that its section must name.
	declared config.Kind
}

// Try reads an address as a run would, into a store of its own. It fails with
// config.ErrDuplicate if the planet has that source already, under any address.
// With public, it connects to no private address.
func Try(ctx context.Context, p *planet.Planet, given string, public bool) (*Trial, error) {
	given = planet.WithScheme(strings.TrimSpace(given))
	known, err := p.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	if err := refuseDuplicate(known, address.Public(given)); err != nil {
		return nil, err
	}
	t, err := tryOrGuess(ctx, p, given, "", public)
	if err != nil {
		return nil, err
	}
	if twin := reports.SameFeed(known.Sources, t.read); twin != nil {
		return nil, fmt.Errorf("%s is %w, as %s", t.Shown, config.ErrDuplicate, twin.Describe())
	}
	t.warnOfDuplicate(known.Sources)
	t.warnOfEvents(&p.Config.Planet)
	if err := refuseDuplicate(known, t.Shown); err != nil {
		return nil, err
	}
	return t, noteRemoved(p, t, given)
}

func tryNew(ctx context.Context, p *planet.Planet, given string, kind config.Kind, public bool) (*Trial, error) {
	source, err := p.Config.NewSource(given)
	if err != nil {
		return nil, err
	}
	source.Kind = kind
	return try(ctx, p, given, source, public)
}

func try(ctx context.Context, p *planet.Planet, given string, source config.Source, public bool) (_ *Trial, err error) {
	if public {
		source.List, source.Remote = fetch.Stranger, true
	}
	t := &Trial{Address: given, declared: source.Kind}
	if t.Preview, err = previewAlone(ctx, p, source); err != nil {
		return nil, fmt.Errorf("%s: %w", source.Address, err)
	}
	if t.Location != "" && t.Kind != state.Pubsub && source.Path == "" {
		t.Address = withUserOf(t.Location, source.URL)
	}
	t.Shown = address.Public(t.Address)
	return t, nil
}

func previewAlone(ctx context.Context, p *planet.Planet, source config.Source) (v Preview, err error) {
	err = p.InScratch(func(scratch *planet.Planet, w *atomstore.Writer) error {
		sources := []config.Source{source}
		if err := fetchInto(ctx, scratch, w, sources); err != nil {
			return err
		}
		previews, err := previewsOf(ctx, scratch, sources)
		if err != nil {
			return err
		}
		switch v = *previews[0]; v.Failure {
		case "":
			return nil
		case feed.ErrHTML.Error():
			return feed.ErrHTML
		case feed.ErrNotFeed.Error():
			return feed.ErrNotFeed
		}
		return errors.New(v.Failure)
	})
	return v, err
}

// withUserOf returns location with the credentials of given, if they are for its host.
func withUserOf(location, given string) string {
	to, err1 := url.Parse(location)
	from, err2 := url.Parse(given)
	if err1 != nil || err2 != nil || from.User == nil || from.Host != to.Host {
		return location
	}
	to.User = from.User
	return to.String()
}

func refuseDuplicate(c *catalog.Catalog, name string) error {
	if s := c.FindSource(name, false); s != nil {
		return fmt.Errorf("%s is %w, as %s", name, config.ErrDuplicate, s.Describe())
	}
	return nil
}

// Add appends a tried source to the config, under its own name unless another is given.
// One that was removed gets its options back, or it would publish what they kept out.
func Add(p *planet.Planet, t *Trial, name string) error {
	if t.removed == "" {
		return config.AddSource(p.Configs[0], config.Subscription{Address: t.Address, Name: cmp.Or(name, t.Name), Kind: t.declared})
	}
	_, err := UndoRemove(p, t.removed)
	if err == nil && name != "" {
		err = config.SetName(p.Configs, t.removed, name)
	}
	if err == nil && t.Address != t.removed && address.Public(t.Address) == t.removed { // the password may be a new one
		err = config.SetCredentials(p.Configs, t.Address)
	}
	return err
}

// noteRemoved finds out whether a tried address is that of a source which was removed.
func noteRemoved(p *planet.Planet, t *Trial, given string) error {
	all, err := Removed(p)
	for _, r := range all {
		if own := address.Canonical(r.Address); own == address.Canonical(t.Shown) || own == address.Canonical(address.Public(given)) {
			t.removed, t.Shown, t.Name = r.Address, r.Address, cmp.Or(r.Name, t.Name)
			t.warn("", "it was removed before, and comes back with the options and filters that it had")
			break
		}
	}
	return err
}
