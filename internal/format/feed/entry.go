package feed

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/dates"
)

// feed converts a channel, a feed or an atom:source that stands in an outer scope.
func (o *Options) feed(r *record, outer scope) atomstore.Feed {
	s := r.complete().more.scope("", outer)
	lang := cmp.Or(language(r.language), language(r.more.value(roleLanguage)), s.lang)
	return atomstore.Feed{
		ID:       r.id,
		Title:    r.more.textScope(roleTitle, s, lang).text(r.title),
		Subtitle: r.more.textScope(roleDescription, s, lang).text(r.summary),
		Rights:   r.more.textScope(roleRights, s, lang).text(r.rights),
		Links:    r.keptLinks(),
		Authors:  o.authors(r),
		Icon:     cmp.Or(r.icon, r.more.address(roleIcon)),
		Logo:     r.bestLogo(),
		Lang:     lang,
	}
}

// entry converts an entry of a feed whose head has the scope outer.
func (o *Options) entry(r *record, f *format, outer scope, feed atomstore.Feed) *atomstore.Entry {
	s := r.more.scope("", outer)
	lang := cmp.Or(language(r.more.value(roleLanguage)), s.lang)
	if lang == "" && !f.atom {
		lang = feed.Lang
	}
	e := &atomstore.Entry{
		ID:           r.id,
		Title:        r.more.textScope(roleTitle, s, lang).text(r.title),
		Rights:       r.more.textScope(roleRights, s, lang).text(r.rights),
		Links:        r.withAlternate(r.keptLinks(), s),
		Authors:      o.authors(r),
		Contributors: o.people(r.contributors, r.more, roleContributor),
		Publisher:    withoutMarkup(r.more.value(rolePublisher)),
		Categories:   r.allCategories(),
		Event:        r.more.event(),
	}
	e.Summary = r.more.textScope(roleSummary, s, lang).forBody(e.Link()).text(r.summary)
	e.Content = r.more.textScope(roleContent, s, lang).forBody(e.Link()).text(r.content)
	e.Excerpt = r.more.textScope(roleExcerpt, s, lang).forBody(e.Link()).text(r.more.value(roleExcerpt))
	e.Published, e.Updated = r.dates()
	source := feed
	if r.source != nil {
		source = o.feed(r.source, s)
	}
	inherit(e, source, feed)
	s.lang = lang
	addMedia(e, r, s)
	r.more.addOwnExtension(e)
	return e
}

// inherit gives an entry its source, the authors of that or of its feed, and lists of its own to change.
func inherit(e *atomstore.Entry, source, feed atomstore.Feed) {
	source.Links, source.Authors = slices.Clone(source.Links), slices.Clone(source.Authors)
	e.Source.Feed = source
	if len(e.Authors) == 0 {
		e.Authors = slices.Clone(source.Authors)
	}
	if len(e.Authors) == 0 {
		e.Authors = slices.Clone(feed.Authors)
	}
}

func (r *record) dates() (published, updated time.Time) {
	published = cmp.Or(date(r.published), r.more.date(rolePublished), date(r.pubDate), r.more.date(rolePubDate))
	updated = cmp.Or(date(r.updated), r.more.date(roleUpdated))
	// Dublin Core does not say which of the two its date is.
	switch other := r.more.date(roleDate); {
	case published.IsZero():
		published = other
	case updated.IsZero() && other.After(published):
		updated = other
	}
	return published, updated
}

// date returns zero for an unreadable date. The placeholder year 1 becomes 1970 to differ from it.
func date(s string) time.Time {
	t, ok := dates.Parse(strings.TrimSpace(s))
	switch t = t.UTC(); {
	case !ok:
		return time.Time{}
	case t.Year() <= 1:
		return time.Unix(0, 0).UTC()
	}
	return t.Truncate(time.Second)
}

// allCategories includes the keywords that podcasts and videos give as one list.
func (r *record) allCategories() []atomstore.Category {
	all := r.categories
	for _, e := range r.more.all(roleCategory) {
		all = append(all, category(e.Attrs["term"], e.Value, cmp.Or(e.Attrs["scheme"], e.Attrs["domain"]), e.Attrs["label"]))
	}
	for word := range strings.FieldsFuncSeq(withoutMarkup(r.more.value(roleKeywords)), func(r rune) bool { return r == ',' }) {
		all = append(all, atomstore.Category{Term: strings.TrimSpace(word)})
	}
	all = slices.DeleteFunc(all, func(c atomstore.Category) bool { return c.Term == "" })
	return unique(all, func(c atomstore.Category) [2]string { return [2]string{c.Term, c.Scheme} })
}

func category(term, text, scheme, label string) atomstore.Category {
	return atomstore.Category{Term: cmp.Or(collapse(term), withoutMarkup(text), collapse(label)), Scheme: scheme, Label: collapse(label)}
}
