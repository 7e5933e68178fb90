package reports

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/format/words"
	"github.com/vesper-planet/vesper/internal/parallel"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/selection/arrival"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/selection/edition"
	"github.com/vesper-planet/vesper/sanitize"
)

// summaryLength, in characters, leaves room for a title and a link in Mastodon's 500.
const summaryLength = 280

// A NewPost is one that has reached the planet. Its JSON is promised to scripts.
// All but ContentHTML is plain text.
type NewPost struct {
	// ID names the post on this planet, for good.
	ID     string `json:"id"`
	Title  string `json:"title"`
	Link   string `json:"link"`
	Author string `json:"author"`
	// Source is the source's name, and SourceLink its site.
	Source     string `json:"source"`
	SourceLink string `json:"source_link"`
	// Published is nil for a post with no date.
	Published   *time.Time `json:"published"`
	Arrived     time.Time  `json:"arrived"`
	Language    string     `json:"language"`
	Tags        []string   `json:"tags"`
	Editions    []string   `json:"editions"`
	Summary     string     `json:"summary"`
	ContentHTML string     `json:"content_html"`
}

// A PostQuery chooses posts.
type PostQuery struct {
	// Since is the earliest time of arrival.
	Since time.Time
	// Edition is "" for the whole planet.
	Edition string
	// Words, if set, must all be in a post, as far as the store has it. A source's backlog is searched too.
	Words words.Query
	// Brief asks for no more than the title, link, source and time of arrival, for which no file need be read.
	Brief bool
}

// postsAtOnce is how many posts are in memory together.
const postsAtOnce = 128

// Posts hands the chosen posts to use, some at a time, in the order of their arrival.
func Posts(ctx context.Context, p *planet.Planet, q PostQuery, use func([]NewPost) error) error {
	c, err := p.Catalog(ctx)
	if err != nil {
		return err
	}
	all, err := arrivalsOf(p, c, q)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(all, postsAtOnce) {
		posts := make([]NewPost, len(some))
		err := parallel.Each(ctx, len(some), func(i int) error {
			switch it, at := some[i].item, time.Unix(some[i].at, 0); {
			case q.Words != nil && !hasWords(c, it, q.Words):
			case q.Brief && it.Headline() != "":
				posts[i] = briefPost(p, c, it, at)
			default:
				posts[i], _ = NewPostOf(p, c, it, at) // Unreadable tells
			}
			return nil
		})
		if err != nil {
			return err
		}
		for source, cause := range c.Unreadable() {
			return fmt.Errorf("%s: %w\nhint: run vesper verify --repair", source.Name, cause)
		}
		if err := use(slices.DeleteFunc(posts, func(post NewPost) bool { return post.ID == "" })); err != nil {
			return err
		}
	}
	return nil
}

// An arrivedItem has its time of arrival, in seconds since 1970.
type arrivedItem struct {
	item *catalog.Item
	at   int64
}

// arrivalsOf returns the posts that a query chooses, but for its words, in order.
func arrivalsOf(p *planet.Planet, c *catalog.Catalog, q PostQuery) (all []arrivedItem, err error) {
	if q.Edition != "" && c.Edition(q.Edition) == nil {
		return nil, fmt.Errorf("the planet has no edition %q\nhint: it has %s", q.Edition, strings.Join(editionNames(allEditions(c)), ", "))
	}
	book := arrival.Open(p.Store, p.Now())
	for _, it := range slices.Backward(c.Posts) {
		if q.Words == nil && !arrival.IsPost(it) || q.Edition != "" && c.Refusal(edition.Edition{Name: q.Edition}, it) != "" {
			continue
		}
		arrived, err := book.Arrived(it)
		if err != nil {
			return nil, err
		}
		if arrived.Unix() >= q.Since.Unix() {
			all = append(all, arrivedItem{it, arrived.Unix()})
		}
	}
	slices.SortStableFunc(all, func(a, b arrivedItem) int { return cmp.Compare(a.at, b.at) })
	return all, nil
}

func hasWords(c *catalog.Catalog, it *catalog.Item, q words.Query) bool {
	e := c.Read(it)
	if e == nil {
		return false
	}
	text := it.Text(e)
	if it.Correction != nil {
		text.Title = cmp.Or(it.Correction.Title, text.Title)
	}
	return q.Matches(append(text.Labels, text.Title, text.Body, text.Aside)...)
}

// allEditions returns the configured editions, after the main one, which is always there.
func allEditions(c *catalog.Catalog) []edition.Edition {
	if slices.ContainsFunc(c.Editions(), func(e edition.Edition) bool { return e.Is(edition.Main) }) {
		return c.Editions()
	}
	return append([]edition.Edition{{Name: edition.Main}}, c.Editions()...)
}

func editionNames(editions []edition.Edition) []string {
	all := make([]string, len(editions))
	for i, e := range editions {
		all[i] = e.Name
	}
	return all
}

// NewPostOf reports false if the item's entry cannot be read.
func NewPostOf(p *planet.Planet, c *catalog.Catalog, it *catalog.Item, arrived time.Time) (NewPost, bool) {
	e := c.ReadPublic(it)
	if e == nil {
		return NewPost{}, false
	}
	post := briefPost(p, c, it, arrived)
	post.Author, post.SourceLink, post.Language = address.WithoutEmail(it.Byline()), it.Source.Link, it.Lang()
	post.Tags = slices.AppendSeq([]string{}, it.Tags())
	post.Editions = editionNames(slices.DeleteFunc(slices.Clone(allEditions(c)), func(e edition.Edition) bool { return c.Refusal(e, it) != "" }))
	post.Summary = shorten(sanitize.TextStart(cmp.Or(e.Summary.HTML, e.Content.HTML), (summaryLength+1)*utf8.UTFMax), summaryLength)
	post.ContentHTML = e.Body().HTML
	if !it.Place().IsZero() {
		post.Published = new(it.Place().Truncate(time.Second).In(p.Config.Planet.Timezone))
	}
	return post, true
}

func briefPost(p *planet.Planet, c *catalog.Catalog, it *catalog.Item, arrived time.Time) NewPost {
	settings := &p.Config.Planet
	post := NewPost{ID: it.Name(), Title: c.Headline(it), Link: it.PublicLink(), Source: it.Source.Name, Arrived: arrived.In(settings.Timezone)}
	if post.Link == "" && address.Folder(settings.Link) != "" { // such a post has a page of its own
		post.Link = address.Folder(settings.Link) + "posts/" + post.ID + ".html"
	}
	return post
}

// shorten cuts a text to at most limit characters, at a space if one is near.
func shorten(text string, limit int) string {
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	text = string(runes[:limit-1])
	if space := strings.LastIndexByte(text, ' '); space > len(text)/2 {
		text = text[:space]
	}
	return text + "…"
}
