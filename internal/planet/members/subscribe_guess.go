package members

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/format/feed"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// usualFeeds are where blog software puts a feed: WordPress and Substack, Gatsby and Astro, Hugo,
// Hexo and Zola, Jekyll, and Ghost.
var usualFeeds = []string{"feed", "rss.xml", "index.xml", "atom.xml", "feed.xml", "rss", "feed.json"}

// tryOrGuess is try, but it reads what is no feed as a spreadsheet of events.
// For a page that names no feed it goes on to the usual addresses: those in the page's
// folder, and then those at the top of its host.
func tryOrGuess(ctx context.Context, p *planet.Planet, given string, kind config.Kind, public bool) (*Trial, error) {
	t, err := tryNew(ctx, p, given, kind, public)
	if errors.Is(err, feed.ErrNotFeed) && kind == "" {
		// Any text may be a table, so its faults count only if the name says that it is one.
		sheet, sheetErr := tryNew(ctx, p, given, config.Kind(state.Sheet), public)
		if sheetErr == nil || slices.Contains([]string{".csv", ".tsv", ".xlsx", ".xls", ".ods"}, strings.ToLower(path.Ext(given))) {
			return sheet, sheetErr
		}
	}
	page, parseErr := url.Parse(given)
	if !errors.Is(err, feed.ErrHTML) || parseErr != nil || !address.IsWeb(given) {
		return t, err
	}
	folder := strings.TrimSuffix(page.Path, "/") + "/"
	if isPageName(page.Path) {
		folder, _ = path.Split(page.Path)
	}
	for _, dir := range slices.Compact([]string{folder, "/"}) {
		for _, name := range usualFeeds {
			t, err := tryNew(ctx, p, page.ResolveReference(&url.URL{Path: dir + name}).String(), kind, public)
			// A host with many members has a feed of its own at the top, and a site may send any address to a page.
			if err == nil && t.Kind == state.Feed && t.read.State.Referrer == "" && (dir == folder || t.leadsInto(folder)) {
				return t, nil
			}
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
	}
	return nil, fmt.Errorf("%w, and it names none; nor is its feed at a usual address (%s)\n"+
		"hint: look on the site for a link named RSS, Atom, Feed or Subscribe, or ask its author, and give that address",
		err, strings.Join(usualFeeds, ", "))
}

func isPageName(name string) bool {
	return slices.Contains([]string{".html", ".htm", ".php", ".asp", ".aspx"}, strings.ToLower(path.Ext(name)))
}

// leadsInto reports whether a feed is that of a folder: it has the post at that address, or most of its posts lie below it.
func (t *Trial) leadsInto(folder string) bool {
	below := 0
	for _, post := range t.Entries {
		link, err := url.Parse(post.Link)
		if err != nil {
			continue
		}
		if rest, found := strings.CutPrefix(link.Path+"/", folder); found && strings.Trim(rest, "/") == "" {
			return true
		} else if found {
			below++
		}
	}
	return below > len(t.Entries)/2
}
