package planet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/format/feed"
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
func (p *Planet) Try(ctx context.Context, given string, public bool) (*Trial, error) {
	given = withScheme(strings.TrimSpace(given))
	known, err := p.catalog(ctx)
	if err != nil {
		return nil, err
	}
	if err := refuseDuplicate(known, address.Public(given)); err != nil {
		return nil, err
	}
	t, err := p.tryOrGuess(ctx, given, "", public)
	if err != nil {
		return nil, err
	}
	if twin := sameFeed(known.Sources, t.read); twin != nil {
		return nil, fmt.Errorf("%s is %w, as %s", t.Shown, config.ErrDuplicate, twin.Describe())
	}
	t.warnOfDuplicate(known.Sources)
	t.warnOfEvents(&p.Config.Planet)
	if err := refuseDuplicate(known, t.Shown); err != nil {
		return nil, err
	}
	return t, p.noteRemoved(t, given)
}

func (p *Planet) tryNew(ctx context.Context, given string, kind config.Kind, public bool) (*Trial, error) {
	source, err := p.Config.NewSource(given)
	if err != nil {
		return nil, err
	}
	source.Kind = kind
	return p.try(ctx, given, source, public)
}

func (p *Planet) try(ctx context.Context, given string, source config.Source, public bool) (_ *Trial, err error) {
	if public {
		source.List, source.Remote = fetch.Stranger, true
	}
	t := &Trial{Address: given, declared: source.Kind}
	if t.Preview, err = p.previewAlone(ctx, source); err != nil {
		return nil, fmt.Errorf("%s: %w", source.Address, err)
	}
	if t.Location != "" && t.Kind != state.Pubsub && source.Path == "" {
		t.Address = withUserOf(t.Location, source.URL)
	}
	t.Shown = address.Public(t.Address)
	return t, nil
}

// sameFeed returns the source that has a feed's title, site and newest posts, whatever its address.
func sameFeed(sources []*catalog.Source, feed *catalog.Source) *catalog.Source {
	newest := feed.Items[:min(len(feed.Items), 10)]
	for _, s := range sources {
		a, b := &s.State.Feed, &feed.State.Feed
		if len(newest) > 0 && a.Title.HTML == b.Title.HTML && a.Link() == b.Link() && countShared(newest, s) == len(newest) {
			return s
		}
	}
	return nil
}

func (p *Planet) previewAlone(ctx context.Context, source config.Source) (v Preview, err error) {
	err = p.inScratch(func(scratch *Planet, w *atomstore.Writer) error {
		sources := []config.Source{source}
		if err := scratch.fetch(ctx, w, sources); err != nil {
			return err
		}
		previews, err := scratch.previews(ctx, sources)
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

// withScheme takes what is neither a URL nor a file for the name of a site.
func withScheme(given string) string {
	host, _, _ := strings.Cut(given, "/")
	scheme, _, _ := strings.Cut(given, ":")
	_, err := os.Stat(given)
	switch {
	case err == nil, slices.Contains([]string{".xml", ".rss", ".atom", ".rdf", ".json", ".ics", ".csv"}, path.Ext(host)),
		!strings.Contains(strings.Trim(host, "."), "."), strings.Contains(given, "://"), scheme == "xmpp", scheme == "file":
		return given
	}
	return "https://" + given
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
func (p *Planet) Add(t *Trial, name string) error {
	if t.removed == "" {
		return config.AddSource(p.options.Configs[0], config.Subscription{Address: t.Address, Name: cmp.Or(name, t.Name), Kind: t.declared})
	}
	_, err := p.UndoRemove(t.removed)
	if err == nil && name != "" {
		err = config.SetName(p.options.Configs, t.removed, name)
	}
	if err == nil && t.Address != t.removed && address.Public(t.Address) == t.removed { // the password may be a new one
		err = config.SetCredentials(p.options.Configs, t.Address)
	}
	return err
}

// noteRemoved finds out whether a tried address is that of a source which was removed.
func (p *Planet) noteRemoved(t *Trial, given string) error {
	all, err := p.Removed()
	for _, r := range all {
		if own := address.Canonical(r.Address); own == address.Canonical(t.Shown) || own == address.Canonical(address.Public(given)) {
			t.removed, t.Shown, t.Name = r.Address, r.Address, cmp.Or(r.Name, t.Name)
			t.warn("", "it was removed before, and comes back with the options and filters that it had")
			break
		}
	}
	return err
}
