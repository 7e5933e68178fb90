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

func (r *reader) addEntry(d *Document, entry field) {
	fs := r.fields(entry).ranked()
	e := &atomstore.Entry{ID: cmp.Or(fs.value(roleID), attr(entry.Node, "about"))}
	if strings.EqualFold(trimmed(child(fs.first(roleControl).Node, "draft")), "yes") {
		if e.ID != "" {
			d.Drafts = append(d.Drafts, e.ID)
		}
		return
	}
	lang := entry.scope.lang
	if lang == "" && !r.atom {
		lang = d.Feed.Lang
	}
	lang = cmp.Or(language(fs.value(roleLanguage)), lang)
	fs.speak(lang, entry.scope.lang)
	entry.scope.lang = lang

	e.Links = fs.entryLinks(e.ID)
	e.Published, e.Updated = fs.dates()
	e.Categories = fs.keywords()
	e.Event = fs.event()
	e.Authors = r.authors(fs)
	e.Contributors = r.people(fs, roleContributor)
	e.Publisher = plain(fs.value(rolePublisher))
	e.Source.Feed = d.Feed
	for f := range fs.all(roleSource) {
		if f.atom && slices.ContainsFunc(f.Children, isElement) {
			e.Source.Feed = r.feed(f, r.fields(f))
		}
	}
	d.inherit(e)
	r.texts(e, fs)
	r.addMedia(e, fs, entry.scope)
	addOwnExtension(e, entry.Node)

	r.skeleton.add(fs)
	d.Entries = append(d.Entries, e)
}

// inherit gives an entry the authors of its source or its feed, and lists of its own to change.
func (d *Document) inherit(e *atomstore.Entry) {
	e.Source.Links, e.Source.Authors = slices.Clone(e.Source.Links), slices.Clone(e.Source.Authors)
	if len(e.Authors) == 0 {
		e.Authors = slices.Clone(e.Source.Authors)
	}
	if len(e.Authors) == 0 {
		e.Authors = slices.Clone(d.Feed.Authors)
	}
}

func (r *reader) texts(e *atomstore.Entry, fs fields) {
	link := e.Link()
	for i, f := range fs {
		if f.role == roleDescription || f.role == roleSummary || f.role == roleContent || f.role == roleExcerpt {
			fs[i].scope = f.scope.forBody(link)
		}
	}
	e.Title = fs.text(roleTitle, line, r.TitleType)
	e.Rights = fs.text(roleRights, line, "")
	e.Excerpt = fs.text(roleExcerpt, body, "")
	e.Content = fs.text(roleContent, body, r.ContentType)
	e.Summary = fs.text(roleSummary, body, r.SummaryType)
	switch {
	case e.Summary.HTML == "":
		e.Summary = fs.text(roleDescription, body, r.SummaryType)
	case e.Content.HTML == "" && !r.atom:
		e.Content = fs.text(roleDescription, body, r.ContentType)
	}
	// XEP-0277 puts the whole of an untitled post in its title, as Libervia does.
	if e.Body().HTML == "" && strings.HasPrefix(e.ID, "xmpp:") && fs.first(roleTitle).Space == xmlns.Atom {
		e.Title, e.Content = atomstore.Text{}, fs.text(roleTitle, body, r.TitleType)
	}
}

func (fs fields) dates() (published, updated time.Time) {
	published, updated = fs.date(rolePublished), fs.date(roleUpdated)
	// Dublin Core does not say which of the two its date is.
	switch other := fs.date(roleDate); {
	case published.IsZero():
		published = other
	case updated.IsZero() && other.After(published):
		updated = other
	}
	return published, updated
}

func (fs fields) date(r role) time.Time {
	for f := range fs.all(r) {
		if t := date(f.Text()); !t.IsZero() {
			return t
		}
	}
	return time.Time{}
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

// keywords returns the categories that podcasts and videos give as one list.
func (fs fields) keywords() []atomstore.Category {
	var categories []atomstore.Category
	for word := range strings.SplitSeq(plain(fs.value(roleKeywords)), ",") {
		if word = strings.TrimSpace(word); word != "" {
			categories = append(categories, atomstore.Category{Term: word})
		}
	}
	return categories
}
