package config

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
)

func (l *loader) sources() []Source {
	doc := l.doc
	base, perSource := l.inheritance()
	sources := make([]Source, 0, len(doc.others))
	reserved := l.reservedSections()
	for _, s := range doc.others {
		if !l.isSource(s, reserved) {
			continue
		}
		sources = append(sources, base)
		src := &sources[len(sources)-1]
		src.Section, src.Address, src.Pos, src.Bare = s.address, s.address, s.pos, !s.bracketed
		src.URL, src.Path = l.locate(s.name)
		src.Options = maps.Clone(base.Options)
		for _, v := range perSource {
			if !s.has(v.Key) {
				l.setSource(src, l.interpolate(doc, s, v))
			}
		}
		for _, v := range s.values {
			l.checkKey(v, s)
			l.setSource(src, l.interpolate(doc, s, v))
		}
		l.findOwnFilters(src)
		l.checkSource(src)
		src.Address = src.Addresses()[0]
	}
	l.checkFormerly(sources)
	return sources
}

// inheritance returns what every source starts from, and the values of [DEFAULT]
// that must be interpolated anew for each.
func (l *loader) inheritance() (base Source, perSource []value) {
	doc := l.doc
	base.Options = map[string]string{}
	for key, o := range options {
		if o.fallback != "" {
			o.source.apply(l, &base, literal(key, "", Pos{}))
		}
	}
	if l.hasTemplates { // they grey out an inactive source, and are to do so just where Venus did
		base.ActivityThreshold = 0
	}
	for _, v := range doc.planet.values {
		o, known := options[v.Key]
		if known && !o.inherited {
			continue
		}
		v = l.interpolate(doc, &doc.planet, v)
		o.source.apply(l, &base, v)
		// Pluto's names for the planet's name and link must not reach sources either.
		if o.source == nil && !o.layout && plutoNames[v.Key] == "" {
			expose(base.Options, v)
		}
		if base.Kind != "" {
			l.fail(v.Pos, "move it to the source's section", "content_type = %s describes one source, not the planet", base.Kind)
			base.Kind = ""
		}
	}
	if v, ok := doc.defaults.get("filters"); ok && !v.refers && !doc.planet.has("filters") {
		options["filters"].source.apply(l, &base, v)
	}
	l.everywhere = base

	for _, v := range doc.defaults.values {
		switch o, known := options[v.Key]; {
		case known && o.source == nil && !o.display:
		case v.refers:
			perSource = append(perSource, v)
		default:
			l.setSource(&base, v)
		}
	}
	return base, perSource
}

// setSource applies one value. The planet's patterns and filters stay in front
// of the source's own.
func (l *loader) setSource(s *Source, v value) {
	options[v.Key].source.apply(l, s, v)
	expose(s.Options, v)
	switch all, field := &l.everywhere, patternOptions[v.Key]; {
	case field != nil:
		*field(s) = unique(slices.Concat(*field(all), *field(s)))
	case v.Key == "filters":
		own := slices.DeleteFunc(s.Filters, func(f Filter) bool { return hasFilter(all.Filters, f) })
		s.Filters = slices.Concat(all.Filters, own)
	}
}

// programEndings are the endings of templates and filters.
var programEndings = []string{".tmpl", ".xslt", ".xsl", ".genshi", ".dj", ".py", ".sed", ".sh", ".plugin"}

func isProgram(section string) bool {
	return schemeOf(section) == "" && slices.Contains(programEndings, strings.ToLower(path.Ext(section)))
}

// reservedSections lists the names of sections that hold a template's options or
// a filter's arguments.
func (l *loader) reservedSections() map[string]bool {
	names := maps.Clone(l.templateSections)
	for _, s := range append([]*section{&l.doc.planet, &l.doc.defaults}, l.doc.others...) {
		if v, ok := s.get("filters"); ok {
			for _, word := range v.words() {
				name, _, _ := strings.Cut(word.Text, "?")
				name, _, _ = strings.Cut(name, ">")
				names[name] = true
			}
		}
	}
	return names
}

func (l *loader) isSource(s *section, reserved map[string]bool) bool {
	switch {
	case reserved[s.address], isEdition(s.address), isPost(s.name):
		return false
	case isProgram(s.address):
		l.ignored(s.pos, "", "[%s] is ignored: no template_files or filters names it", s.address)
		return false
	case !strings.Contains(s.address, "://") && schemeOf(s.address) != "xmpp" && address.IsPrivate(s.address):
		// As a missing file it would be published by its name, key and all.
		_, file := l.locate(s.name)
		if _, err := os.Stat(file); err != nil {
			l.strays = append(l.strays, "https://"+s.address)
			l.warn(s.pos, "a web address starts with https://", "%s is left out, since there is no such file", s.address)
			return false
		}
	}
	return true
}

// schemes are those that Vesper can fetch.
var schemes = []string{"http", "https", "webcal", "webcals", "feed", "xmpp", "file"}

func (l *loader) checkSource(s *Source) {
	scheme := schemeOf(s.Address)
	switch {
	case s.Kind == KindAtomStore && s.Path == "":
		l.fail(s.Pos, "", "an atomstore must be a local folder, not %s", s.Address)
	case s.Path != "":
		if _, err := os.Stat(s.Path); err != nil {
			l.warn(s.Pos, "a path starts from the working folder or the config's; a web address starts with https://",
				"%s: no such file or folder", s.Address)
		}
	case !slices.Contains(schemes, scheme):
		l.warn(s.Pos, "to switch a source off, put # before its lines", "%s: unknown scheme %q, so this source will fail", s.Address, scheme)
	}
}
