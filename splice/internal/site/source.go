package site

import (
	"html/template"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/splice/internal/feeds"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// colors is how many colours a theme has for sources.
const colors = 12

// A look is a source as its posts show it. It leaves out what changes often, such as the state,
// or one flaky feed would have every archive page rendered again. LastPost is there, but not in the digest.
type look struct {
	source view.Source // with paths from the site's root
	digest digest.Sum
	gone   gonePosts
	byRoot sync.Map // a page's Root to the *view.Source for it
}

func (s *Site) describeSources() {
	s.looks = make([]*look, len(s.catalog.Sources))
	calendars := 0
	for _, source := range s.catalog.Sources {
		if source.IsList || source.Outside {
			continue
		}
		v := view.Source{
			Name:     source.Name,
			Link:     source.Link,
			Feed:     template.URL(feeds.Address(source)),
			Face:     s.face(source),
			Icon:     s.icon(source),
			Planet:   &s.planet,
			Initials: initials(source.Name),
			Color:    int(atomstore.KeyOfEntry(source.Address) % colors),
			Options:  source.Options,
		}
		if len(source.Posts) > 0 {
			v.LastPost = s.date(source.Posts[0])
		}
		kind := source.State.Kind
		onlyEvents := kind.Traits().EventsOnly
		if len(source.Posts) > 0 || !onlyEvents {
			v.Page = "sources/" + string(source.Key) + ".html"
		}
		if hasCalendar(source) {
			v.Calendar = "calendar/" + string(source.Key) + ".ics"
		}
		if onlyEvents { // colour is what tells calendars apart, so the first twelve each get their own
			v.Color, calendars = calendars*5%colors, calendars+1
		}
		sum := digest.Sum(v.Color).Text(v.Name, v.Link, string(v.Feed), v.Page, v.Face, v.Icon, v.Calendar, string(source.Key), source.Language, source.Show, source.PostPages, strconv.FormatBool(source.CopyImages)).
			Add(uint64(source.RetiredAfter.Unix())).Add(uint64(source.KeyDigest()))
		for _, key := range slices.Sorted(maps.Keys(v.Options)) {
			sum = sum.Text(key, v.Options[key])
		}
		if source.Authoritative {
			sum = sum.Add(1)
		}
		var gone gonePosts
		if source.Dead && source.PostPages != "" {
			gone = gonePostsOf(source)
			sum = sum.Add(2).Add(gone.digest())
		}
		if source.ForceTimezone {
			sum = sum.Add(3)
		}
		if source.Timezone != nil {
			sum = sum.Text(source.Timezone.String())
		}
		s.sources, s.looks[source.Rank] = append(s.sources, source), &look{source: v, digest: sum, gone: gone}
	}
}

// initials returns the first letters of a name's first two words.
func initials(name string) string {
	var letters []rune
	for word := range strings.FieldsSeq(name) {
		if i := strings.IndexFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }); i >= 0 {
			first := []rune(word[i:])[0]
			letters = append(letters, unicode.ToUpper(first))
			// One ideograph fills the space, and two letters of a joined script would read as a word.
			if len(letters) == 2 || !unicode.In(first, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Digit) {
				break
			}
		}
	}
	return string(letters)
}

// source returns a source for this page's posts, lines and events.
func (r *rendering) source(source *catalog.Source) *view.Source {
	l := r.looks[source.Rank]
	if v, ok := l.byRoot.Load(r.root); ok {
		return v.(*view.Source)
	}
	v := l.source
	v.Root, v.Page, v.Calendar = r.root, r.link(v.Page), r.link(v.Calendar)
	if source.CopyImages {
		v.Icon = r.link(v.Icon)
	}
	if !strings.HasPrefix(v.Face, "/") && !strings.Contains(v.Face, ":") {
		v.Face = r.link(v.Face)
	}
	l.byRoot.Store(r.root, &v)
	return &v
}

// fullSource returns a source for a page about sources. The page's digest must include fullDigest.
func (r *rendering) fullSource(source *catalog.Source) *view.Source {
	v := *r.source(source)
	v.State, v.Subtitle = stateOf(source), template.HTML(address.WithoutEmail(source.State.Feed.Subtitle.HTML))
	return &v
}

func (s *Site) fullDigest(source *catalog.Source) digest.Sum {
	return s.looks[source.Rank].digest.Text(stateOf(source), source.State.Feed.Subtitle.HTML)
}

// sum returns the digest of items and of the looks of their sources.
func (s *Site) sum(items []*catalog.Item) (sum digest.Sum) {
	for _, it := range items {
		sum = sum.Add(it.Revision ^ uint64(s.looks[it.Source.Rank].digest))
	}
	return sum
}
