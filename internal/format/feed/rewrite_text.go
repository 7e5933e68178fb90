package feed

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/xmlns"
)

// gofeed keeps one text of each kind, and does not say whether it is HTML. So the best is chosen
// here, and written as HTML in the element that gofeed has a field for.

// writeHeadTexts writes the id and the texts of a feed or an atom:source.
func (w *rewriter) writeHeadTexts(head field, fs fields, l layout) {
	sortTexts(fs)
	w.writeID(idOf(head, fs), true, l)
	w.writeText(roleTitle, fs.text(roleTitle, line, w.TitleType), head, l)
	w.writeText(roleDescription, fs.text(roleDescription, line, ""), head, l)
	w.writeText(roleRights, fs.text(roleRights, line, ""), head, l)
}

func (w *rewriter) writeEntryTexts(entry field, fs fields) {
	sortTexts(fs)
	id := idOf(entry, fs)
	title := fs.text(roleTitle, line, w.TitleType)
	content := fs.text(roleContent, body, w.ContentType)
	summary := fs.text(roleSummary, body, w.SummaryType)
	switch {
	case summary.html == "":
		summary = fs.text(roleDescription, body, w.SummaryType)
	case content.html == "" && !w.format.atom:
		content = fs.text(roleDescription, body, w.ContentType)
	}
	// XEP-0277 puts the whole of an untitled post in its title, as Libervia does.
	if f := fs.first(roleTitle); f.Node != nil && f.Space == xmlns.Atom && content.html+summary.html == "" && strings.HasPrefix(id, "xmpp:") {
		title, content = text{}, fs.text(roleTitle, body, w.TitleType)
	}

	l := w.format.entryLayout
	w.writeID(id, !strings.EqualFold(fs.first(roleID).LooseAttr(permalinkAttr), "false"), l)
	w.writeText(roleTitle, title, entry, l)
	w.writeText(roleSummary, summary, entry, l)
	w.writeText(roleContent, content, entry, l)
	w.writeText(roleExcerpt, fs.text(roleExcerpt, body, ""), entry, l)
	w.writeText(roleRights, fs.text(roleRights, line, ""), entry, l)
	if f := fs.first(roleContent); f.LooseAttr("src") != "" {
		w.writeNote(noteSrc, "", f.scope.resolve(f.LooseAttr("src")))
	}
}

func idOf(parent field, fs fields) string {
	for f := range fs.all(roleID) {
		if id := strings.TrimSpace(f.Text()); id != "" {
			return id
		}
	}
	return parent.LooseAttr("about")
}

const permalinkAttr = "isPermaLink"

func (w *rewriter) writeID(id string, permalink bool, l layout) {
	e := element{text: id}
	if !permalink {
		e.attrs = []string{permalinkAttr, "false"}
	}
	name := l.nameOf(roleID)
	if holds := l[name]; !e.fits(holds) || holds["respelled"] && respelled(id) {
		name = own + ":id"
	}
	w.out.Optional(name, id, e.attrs...)
}

func (w *rewriter) writeText(r *role, t text, parent field, l layout) {
	if t.html == "" {
		return
	}
	name := l.nameOf(r)
	if r == roleSummary && !w.format.atom {
		name = "description"
	}
	w.out.CDATA(name, t.html, "type", "html")
	w.writeScope(r.names[0].local, t.scope, parent.scope)
}

// nameOf returns the element of a role that gofeed's struct holds, or else the name of an extension.
func (l layout) nameOf(r *role) string {
	for _, name := range r.names {
		if name.prefix == own && l[name.local] != nil {
			return name.local
		}
	}
	return r.names[0].prefix + ":" + r.names[0].local
}

// sortTexts puts the texts and ids last, best first, and leaves the other fields in their order.
func sortTexts(fs fields) {
	rank := func(f field) int {
		if f.role.text {
			return 1 + f.rank
		}
		return 0
	}
	slices.SortStableFunc(fs, func(a, b field) int { return cmp.Compare(rank(a), rank(b)) })
}
