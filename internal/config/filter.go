package config

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/ini"
)

// needsPython gives, for the endings that only Venus could run, what to do instead.
var needsPython = map[string]string{
	".plugin": "rewrite it as a program that reads standard input and prints the result",
	".genshi": "rewrite it as a .tmpl or .xslt template, or use a theme",
	".dj":     "rewrite it as a .tmpl or .xslt template, or use a theme",
}

func (l *loader) canRun(name string, pos Pos) bool {
	hint, python := needsPython[strings.ToLower(path.Ext(name))]
	if python {
		l.warn(pos, hint, "%s is skipped: it runs only inside Venus", name)
	}
	return !python
}

func entryFilters(l *loader, v value) ([]Filter, error) { return l.filters(v, false), nil }
func pageFilters(l *loader, v value) ([]Filter, error)  { return l.filters(v, true), nil }

func (l *loader) filters(v value, forPage bool) []Filter {
	var filters []Filter
	for _, word := range v.words() {
		f, ok := l.filter(word, forPage)
		if ok && !hasFilter(filters, f) {
			filters = append(filters, f)
		}
	}
	return filters
}

// filter reads "name?key=value>file".
func (l *loader) filter(word ini.Line, forPage bool) (Filter, bool) {
	f := Filter{Pos: word.Pos}
	text := word.Text
	if name, _, _ := strings.Cut(text, "?"); !forPage && strings.Contains(name, ">") {
		l.warn(f.Pos, "", "%s is skipped: only a template's filter can write to a file", name)
		return f, false
	}
	if i := strings.LastIndexByte(text, '>'); forPage && i >= 0 {
		text, f.Tee = text[:i], text[i+1:]
		if !isInside(f.Tee) {
			l.fail(f.Pos, "", "filters: %q is not a file inside output_dir", f.Tee)
		}
	}
	var query string
	f.Name, query, _ = strings.Cut(text, "?")
	if f.Name == "" {
		l.fail(f.Pos, "write name?key=value or name>file with no space", "filters: a filter has no name")
	}
	if found := find(f.Name, l.filterDirs, isFile); found != "" {
		f.Path = absolute(found)
	}
	if s := l.doc.byName[f.Name]; s != nil {
		for _, v := range s.values {
			setArg(&f, v.Key, l.interpolate(l.doc, s, v).text)
		}
	}
	for param := range strings.SplitSeq(query, "&") {
		if key, text, _ := strings.Cut(param, "="); key != "" {
			setArg(&f, unescapeQuery(key), unescapeQuery(text))
		}
	}
	return f, l.canRun(f.Name, f.Pos)
}

func unescapeQuery(text string) string {
	if unescaped, err := url.QueryUnescape(text); err == nil {
		return unescaped
	}
	return text
}

func setArg(f *Filter, key, text string) {
	f.Args = slices.DeleteFunc(f.Args, func(a Arg) bool { return a.Key == key })
	f.Args = append(f.Args, Arg{Key: key, Value: text})
}

func hasFilter(filters []Filter, f Filter) bool {
	return slices.ContainsFunc(filters, func(g Filter) bool {
		return f.Name == g.Name && f.Tee == g.Tee && slices.Equal(f.Args, g.Args)
	})
}

// findOwnFilters looks in a source's own filter_directories for the filters that
// the planet's do not have.
func (l *loader) findOwnFilters(s *Source) {
	if len(s.Filters) == 0 || s.Options["filter_directories"] == "" {
		return
	}
	dirs := under(l.inputDirs, strings.Fields(s.Options["filter_directories"]))
	s.Filters = slices.Clone(s.Filters)
	for i, f := range s.Filters {
		if found := find(f.Name, dirs, isFile); found != "" && f.Path == "" {
			s.Filters[i].Path = absolute(found)
		}
	}
}

// isInside tells whether a relative path names something below its folder.
func isInside(name string) bool {
	return filepath.IsLocal(filepath.FromSlash(name)) && path.Clean(name) != "."
}
