package feed

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/dates"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
)

// feed joins the two halves of a channel, a feed or an atom:source.
func (o *Options) feed(r *record, a *aside) atomstore.Feed {
	lang := a.speak(cmp.Or(language(r.language), language(r.more.value(roleLanguage))))
	return atomstore.Feed{
		ID:       a.id(),
		Title:    a.texts.text(roleTitle, line, o.TitleType),
		Subtitle: a.texts.text(roleDescription, line, ""),
		Rights:   a.texts.text(roleRights, line, ""),
		Links:    r.keptLinks(),
		Authors:  o.authors(r),
		Icon:     cmp.Or(strings.TrimSpace(r.icon), r.more.address(roleIcon)),
		Logo:     r.bestLogo(),
		Lang:     lang,
	}
}

// entry joins the two halves of an entry.
func (o *Options) entry(r *record, a *aside, feed atomstore.Feed) *atomstore.Entry {
	lang := language(r.more.value(roleLanguage))
	if lang == "" && a.scope.lang == "" && !a.atom {
		lang = feed.Lang
	}
	a.speak(lang)
	e := &atomstore.Entry{
		ID:           a.id(),
		Authors:      o.authors(r),
		Contributors: o.people(r.contributors, r.more, roleContributor),
		Publisher:    withoutMarkup(r.more.value(rolePublisher)),
		Categories:   r.allCategories(),
		Event:        r.more.event(),
	}
	e.Links = withAlternate(r.keptLinks(), e.ID, a.texts)
	e.Published, e.Updated = r.dates()
	source := feed
	if a.source != nil {
		source = o.feed(cmp.Or(r.source, new(record)), a.source)
	}
	inherit(e, source, feed)
	o.texts(e, a.texts, a.atom)
	addMedia(e, r, a.scope)
	addOwnExtension(e, a.Node)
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

func (o *Options) texts(e *atomstore.Entry, fs fields, atom bool) {
	link := e.Link()
	for i, f := range fs {
		if f.role == roleDescription || f.role == roleSummary || f.role == roleContent || f.role == roleExcerpt {
			fs[i].scope = f.scope.forBody(link)
		}
	}
	e.Title = fs.text(roleTitle, line, o.TitleType)
	e.Rights = fs.text(roleRights, line, "")
	e.Excerpt = fs.text(roleExcerpt, body, "")
	e.Content = fs.text(roleContent, body, o.ContentType)
	e.Summary = fs.text(roleSummary, body, o.SummaryType)
	switch {
	case e.Summary.HTML == "":
		e.Summary = fs.text(roleDescription, body, o.SummaryType)
	case e.Content.HTML == "" && !atom:
		e.Content = fs.text(roleDescription, body, o.ContentType)
	}
	// XEP-0277 puts the whole of an untitled post in its title, as Libervia does.
	if title := fs.first(roleTitle); title.Node != nil && title.Space == xmlns.Atom && e.Body().HTML == "" && strings.HasPrefix(e.ID, "xmpp:") {
		e.Title, e.Content = atomstore.Text{}, fs.text(roleTitle, body, o.TitleType)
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
