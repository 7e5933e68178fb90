package planet

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/address"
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

// Posts returns those of an edition, or if that is "", of the whole planet, that have arrived at
// or after a time, in the order of their arrival.
func (p *Planet) Posts(ctx context.Context, since time.Time, name string) ([]NewPost, error) {
	c, err := p.catalog(ctx)
	if err != nil {
		return nil, err
	}
	if name != "" && c.Edition(name) == nil {
		return nil, fmt.Errorf("the planet has no edition %q\nhint: it has %s", name, strings.Join(editionNames(allEditions(c)), ", "))
	}
	asked := edition.Edition{Name: name}
	posts, book := []NewPost{}, arrival.Open(p.Store, p.options.Now())
	for _, it := range slices.Backward(c.Posts) {
		arrived, err := book.Arrived(it)
		if err != nil {
			return nil, err
		}
		if arrived.Before(since.Truncate(time.Second)) || !arrival.IsPost(it) {
			continue
		}
		if post, ok := p.newPost(c, it, arrived); ok && (name == "" || slices.ContainsFunc(post.Editions, asked.Is)) {
			posts = append(posts, post)
		}
	}
	for source, cause := range c.Unreadable() {
		return nil, fmt.Errorf("%s: %w\nhint: run vesper verify --repair", source.Name, cause)
	}
	slices.SortStableFunc(posts, func(a, b NewPost) int { return a.Arrived.Compare(b.Arrived) })
	return posts, nil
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

// newPost reports false if the item's entry cannot be read.
func (p *Planet) newPost(c *catalog.Catalog, it *catalog.Item, arrived time.Time) (NewPost, bool) {
	e := c.ReadPublic(it)
	if e == nil {
		return NewPost{}, false
	}
	settings := &p.Config.Planet
	post := NewPost{
		ID: it.Name(), Title: c.Headline(it), Link: it.PublicLink(), Author: address.WithoutEmail(it.Byline()),
		Source: it.Source.Name, SourceLink: it.Source.Link,
		Arrived: arrived.In(settings.Timezone), Language: it.Lang(),
		Tags:        slices.AppendSeq([]string{}, it.Tags()),
		Editions:    editionNames(slices.DeleteFunc(slices.Clone(allEditions(c)), func(e edition.Edition) bool { return c.Refusal(e, it) != "" })),
		Summary:     shorten(sanitize.Text(cmp.Or(e.Summary.HTML, e.Content.HTML)), summaryLength),
		ContentHTML: e.Body().HTML,
	}
	if !it.Place().IsZero() {
		post.Published = new(it.Place().Truncate(time.Second).In(settings.Timezone))
	}
	if folder := address.Folder(settings.Link); post.Link == "" && folder != "" { // such a post has a page of its own
		post.Link = folder + "posts/" + it.Name() + ".html"
	}
	return post, true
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
