package venus

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/entry/program"
	"github.com/vesper-planet/vesper/internal/store/published"
	"github.com/vesper-planet/vesper/internal/venus/sitespec"
	"github.com/vesper-planet/vesper/internal/venus/venusxml"
	"github.com/vesper-planet/vesper/splice/internal/htmltmpl"
)

type kind int

const (
	unknown kind = iota
	tmpl
	xslt
	themePage // a page of a native theme, named so that it can have a section
	stock     // a feed that Vesper writes itself
)

func kindOf(name string) kind {
	switch strings.ToLower(path.Ext(name)) {
	case ".tmpl":
		return tmpl
	case ".xslt", ".xsl":
		return xslt
	case ".html":
		return themePage
	}
	return unknown
}

// stylesheetTimeout is for one run of xsltproc on a whole planet.
const stylesheetTimeout = 2 * time.Minute

// A Template is one of template_files.
type Template struct {
	sitespec.Template
	// Digest covers the template's files, its settings and its filters.
	Digest digest.Sum

	layout    *Layout
	kind      kind
	parsed    *htmltmpl.Template
	err       error
	files     []string // the template's own, then those that it includes
	usesClock bool     // a stylesheet that asks for the time
}

// IsStock reports whether Vesper's own writer of the feed at Output stands in for the template.
func (t *Template) IsStock() bool { return t.kind == stock }

// StockFormat returns the format of a stock feed.
func (t *Template) StockFormat() published.Format { return stockFeeds[t.Output] }

// IsThemePage reports whether the theme's page called Output is the template.
func (t *Template) IsThemePage() bool { return t.kind == themePage }

func (l *Layout) add(c sitespec.Template) {
	t := &Template{Template: c, layout: l, kind: kindOf(c.Name)}
	if t.kind == themePage {
		t.Path = locate(t.Output, []string{l.ThemeDir})
	}
	if t.Path == "" {
		l.expect(t.Name)
	}
	switch {
	case t.kind == unknown:
		l.warn(t.Pos, "a template's name ends in .tmpl or .xslt", "template %s is skipped: its kind is unknown", t.Name)
		return
	case t.Path == "" && stockFeeds[t.Output] != "":
		t.kind = stock
	case t.Path == "":
		l.warn(t.Pos, "copy it beside the config, or take it out of template_files", "template %s is not on disk, so it is skipped", t.Name)
		return
	case t.kind == tmpl:
		t.files = []string{t.Path}
		if t.parsed, t.err = htmltmpl.Load(t.Path); t.err == nil {
			t.files, t.Digest = t.parsed.Files(), t.Digest.Text(t.parsed.Fingerprint())
		}
	case t.kind == xslt:
		t.files = t.readStylesheet(t.Path, nil)
	}
	l.files = append(l.files, t.files...)
	if _, foreign := errors.AsType[*htmltmpl.LanguageError](t.err); foreign {
		l.warn(t.Pos, "rewrite it with htmltmpl's tags, or use a theme", "template %s is skipped: it is %v", t.Name, t.err)
		if stockFeeds[t.Output] == "" {
			return
		}
		t.kind, t.err = stock, nil
	}
	t.loadFilters()
	t.Digest = t.Digest.Add(uint64(digest.Of(t.Template))).Add(uint64(t.kind))
	l.Templates = append(l.Templates, t)
}

// reference finds the files that a stylesheet names outright.
var reference = regexp.MustCompile(`(?::(?:import|include)\s+href\s*=|\bdocument\s*\()\s*["']([^"']+)["']`)

// readStylesheet adds a file, and those that it reads, to the digest and to seen.
func (t *Template) readStylesheet(file string, seen []string) []string {
	if slices.Contains(seen, file) {
		return seen
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return seen // xsltproc reports it, and the digest changes when it appears
	}
	seen, t.Digest = append(seen, file), t.Digest.Text(string(data))
	t.usesClock = t.usesClock || bytes.Contains(data, []byte(":date-time()"))
	for _, match := range reference.FindAllSubmatch(data, -1) {
		name := filepath.FromSlash(string(match[1]))
		if !filepath.IsAbs(name) {
			name = filepath.Join(filepath.Dir(file), name)
		}
		seen = t.readStylesheet(name, seen)
	}
	return seen
}

// Execute runs a .tmpl or .xslt template.
func (t *Template) Execute(in *Input) ([]byte, error) {
	if t.kind == xslt {
		return t.transform(in)
	}
	if t.err != nil {
		return nil, t.err
	}
	b := bytes.NewBuffer(make([]byte, 0, 64<<10))
	err := t.parsed.Execute(b, t.Vars(in))
	return b.Bytes(), err
}

func (t *Template) transform(in *Input) ([]byte, error) {
	if t.usesClock {
		in.Now()
	}
	doc, err := t.Document(in)
	if err != nil {
		return nil, err
	}
	p := program.Program{Path: t.Path, Timeout: stylesheetTimeout}
	for _, key := range slices.Sorted(maps.Keys(t.Options)) {
		if value := t.Options[key]; value != t.layout.spec.Defaults.Options[key] && venusxml.IsName(key) {
			p.Args = append(p.Args, program.Arg{Key: key, Value: value})
		}
	}
	out, err := p.Run(context.Background(), doc)
	if err == nil && len(out) == 0 && len(in.Posts) > 0 {
		err = fmt.Errorf("%s printed nothing", t.Path)
	}
	return out, err
}

// Limits returns how many posts the template shows, and from how many days. Zero is no limit.
func (t *Template) Limits() (items, days int) {
	if t.DaysPerPage > 0 {
		return t.ItemsPerPage, t.DaysPerPage
	}
	return cmp.Or(t.ItemsPerPage, 60), 0
}
