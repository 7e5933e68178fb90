package feed

// notes is the prefix of the extension elements in which our pass says what gofeed has no field
// for. A note is about the head, entry or atom:source that holds it, or about one of its texts.
// None can come from the feed, since only elements with a role are passed on.
const notes = "note"

const (
	// noteLang and noteBase say where the language or the base address differs from the one around.
	// An empty base is the document's own.
	noteLang = "lang"
	noteBase = "base"
	// noteSrc is the address of content that is kept elsewhere.
	noteSrc = "src"
)

func (w *rewriter) writeNote(name, of, value string) {
	w.written++
	w.out.Element(notes+":"+name, value, "of", of)
}

func (x extensions) note(name, of string) (value string, found bool) {
	for _, e := range x[notes][name] {
		if e.Attrs["of"] == of {
			return e.Value, true
		}
	}
	return "", false
}

func (w *rewriter) writeScope(of string, s, outer scope) {
	if s.lang != outer.lang {
		w.writeNote(noteLang, of, s.lang)
	}
	switch {
	case s.declared && (!outer.declared || s.base != outer.base):
		w.writeNote(noteBase, of, s.base)
	case !s.declared && outer.declared:
		w.writeNote(noteBase, of, "")
	}
}

// scope reads what writeScope has written.
func (x extensions) scope(of string, outer scope) scope {
	s := outer
	if lang, found := x.note(noteLang, of); found {
		s.lang = lang
	}
	if base, found := x.note(noteBase, of); found {
		if s.base, s.declared = base, base != ""; !s.declared {
			s.base = s.document
		}
	}
	return s
}

// textScope returns the scope of the text with a role. It has lang unless it names a language itself.
func (x extensions) textScope(r *role, parent scope, lang string) scope {
	parent.lang = lang
	return x.scope(r.names[0].local, parent)
}
