package config

import (
	"errors"
	"log/slog"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/vesper-planet/vesper/internal/store/state"
)

// oneOf makes a parser for a set of keywords, in any letter case.
func oneOf[T any](expected string, meanings map[string]T) parser[T] {
	return func(_ *loader, v value) (T, error) {
		meaning, ok := meanings[scalar(v)]
		if !ok {
			return meaning, errors.New("expected " + expected)
		}
		return meaning, nil
	}
}

var boolean = oneOf("true or false", map[string]bool{
	"true": true, "yes": true, "on": true, "1": true,
	"false": false, "no": false, "off": false, "0": false, "": false,
})

var weekly = oneOf("weekly or none", map[string]bool{"weekly": true, "none": false})

var futureDates = oneOf("ignore_date, ignore_entry or keep", map[string]string{
	"ignore_date": "ignore_date", "ignore_entry": "ignore_entry", "keep": "keep",
})

var registryScope = oneOf("authoritative, all or none", map[string]string{
	"authoritative": "authoritative", "all": "all",
	"": "", "none": "", "no": "", "off": "", "false": "",
})

// Python's names for the levels.
var setLogLevel = set(oneOf("debug, info, warning or error", map[string]slog.Level{
	"notset": slog.LevelDebug, "debug": slog.LevelDebug, "info": slog.LevelInfo,
	"warn": slog.LevelWarn, "warning": slog.LevelWarn,
	"error": slog.LevelError, "critical": slog.LevelError, "fatal": slog.LevelError,
}), func(p *Planet) *slog.Level { return &p.LogLevel })

var textTypes = map[string]string{
	"":     "",
	"text": "text", "plain": "text", "text/plain": "text",
	"html": "html", "text/html": "html",
	"xhtml": "xhtml", "application/xhtml+xml": "xhtml",
}

var textType = oneOf("text, html or xhtml", textTypes)

var kinds = map[string]Kind{
	"opml": KindOPML, "text/x-opml": KindOPML, "text/x-opml+xml": KindOPML, "application/opml+xml": KindOPML,
	"csv": KindCSV, "text/csv": KindCSV,
	"foaf": KindFOAF, "application/foaf+xml": KindFOAF, "application/rdf+xml": KindFOAF,
	"config": KindConfig, "atomstore": KindAtomStore,
}

// setContentType serves both meanings that Venus gave to content_type.
func setContentType(l *loader, s *Source, v value) {
	if state.Kind(scalar(v)).Traits().Named {
		s.Kind = Kind(scalar(v))
	} else if s.Kind = kinds[scalar(v)]; s.Kind == "" {
		const expected = "text, html, xhtml, opml, csv, foaf, config, events, registry or atomstore (feeds and calendars need none)"
		set(oneOf(expected, textTypes), func(s *Source) *string { return &s.ContentType })(l, s, v)
	}
}

var ignorableParts = []string{"author", "id", "updated", "published", "xml:lang", "title", "summary", "content", "rights", "category"}

// partSynonyms are the other names under which Venus's parser knew those parts.
var partSynonyms = map[string]string{"guid": "id", "modified": "updated", "issued": "published", "pubdate": "published", "lang": "xml:lang", "language": "xml:lang", "tags": "category"}

// feedParts only warns of an unknown part, as Venus took any word here.
func feedParts(l *loader, v value) ([]string, error) {
	var parts []string
	for _, part := range commaOrSpaceFields(scalar(v)) {
		if name, ok := partSynonyms[part]; ok {
			part = name
		}
		if slices.Contains(ignorableParts, part) {
			parts = append(parts, part)
		} else {
			l.warn(v.Pos, "it takes "+strings.Join(ignorableParts, ", "), "%s: %q has no effect", v.Key, part)
		}
	}
	return unique(parts), nil
}

// pythonEncodings are spellings that Python knows and browsers do not, and the
// two pseudo-encodings of Planet 2.0.
var pythonEncodings = map[string]string{"utf8": "utf-8", "latin-1": "iso-8859-1", "xml": "xml", "html": "html", "sgml": "html"}

func encoding(l *loader, v value) (string, error) {
	name := strings.ReplaceAll(scalar(v), "_", "-")
	if known, ok := pythonEncodings[name]; ok {
		return known, nil
	}
	if _, err := htmlindex.Get(name); err != nil {
		l.warn(v.Pos, "", "%s: %q is unknown, so UTF-8 is written", v.Key, firstLine(v))
		name = "utf-8"
	}
	return name, nil
}

// isFalse reads an option that is on by default into a field whose zero value says so.
func isFalse(l *loader, v value) (bool, error) {
	on, err := boolean(l, v)
	return !on, err
}

// setPrivate errs on the side of secrecy, and stops no run: older configs have it as a free key.
func setPrivate(l *loader, s *Source, v value) {
	on, err := boolean(l, v)
	if err != nil {
		l.warn(v.Pos, "", "private: %v, not %q, so it counts as true", err, firstLine(v))
	}
	s.Private = on || err != nil
	s.Public = !s.Private && v.text != ""
}
