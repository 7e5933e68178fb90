package venus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/vesper-planet/vesper/internal/entry/program"
	"github.com/vesper-planet/vesper/internal/venus/sitespec"
	"github.com/vesper-planet/vesper/splice/internal/htmltmpl"
)

// loadFilters drops the filters that cannot run, and adds the others to the digest.
func (t *Template) loadFilters() {
	l := t.layout
	t.Filters = slices.DeleteFunc(slices.Clone(t.Filters), func(f sitespec.Filter) bool {
		switch {
		case f.Path == "":
			l.warn(f.Pos, "copy it beside the config, or take it out of filters", "filter %s is not on disk, so it is skipped", f.Name)
		case kindOf(f.Name) == tmpl:
			l.warn(f.Pos, "name it in template_files", "filter %s is skipped: a .tmpl file cannot filter a page", f.Name)
		default:
			l.files = append(l.files, t.readStylesheet(f.Path, nil)...)
			return false
		}
		return true
	})
}

// Outputs returns the paths that the template writes: its own, then that of each filter>file.
func (t *Template) Outputs() []string {
	paths := []string{t.Output}
	for _, f := range t.Filters {
		if f.Tee != "" {
			paths = append(paths, clean(f.Tee))
		}
	}
	return paths
}

// Finish turns what the template printed into the file at one of its Outputs.
func (t *Template) Finish(page []byte, path string) ([]byte, error) {
	for _, f := range t.Filters {
		isTarget := f.Tee != "" && clean(f.Tee) == path
		if f.Tee != "" && !isTarget {
			continue
		}
		p := program.Program{Path: f.Path, Args: f.Args, Timeout: t.layout.spec.FilterTimeout, TimeoutOption: "filter_timeout"}
		var err error
		if page, err = p.Run(context.Background(), page); err != nil {
			return nil, err
		}
		if len(page) == 0 {
			return nil, fmt.Errorf("filter %s printed nothing", f.Name)
		}
		if isTarget {
			break
		}
	}
	return t.encode(page)
}

// encode applies the encoding option. A stylesheet chooses its own, and XML says that it is UTF-8,
// which allows only ASCII.
func (t *Template) encode(page []byte) ([]byte, error) {
	if t.kind == xslt || t.Encoding == "" || t.Encoding == "utf-8" || !utf8.Valid(page) {
		return page, nil
	}
	if slices.Contains([]string{"xml", "html", "ascii", "us-ascii"}, t.Encoding) {
		if t.isXML() && bytes.Contains(page, []byte("<![CDATA[")) { // where a reference is not one
			return page, nil
		}
		return withReferences(page), nil
	}
	if t.isXML() {
		return page, nil
	}
	e, err := htmlindex.Get(t.Encoding)
	if err != nil {
		return nil, fmt.Errorf("encoding %s: %w", t.Encoding, err)
	}
	return encoding.HTMLEscapeUnsupported(e.NewEncoder()).Bytes(page)
}

func (t *Template) isXML() bool {
	if t.parsed == nil {
		return t.kind == stock
	}
	_, err := t.parsed.Native()
	return errors.Is(err, htmltmpl.ErrXML)
}

func withReferences(page []byte) []byte {
	out := make([]byte, 0, len(page))
	for _, r := range string(page) {
		if r < utf8.RuneSelf {
			out = append(out, byte(r))
		} else {
			out = fmt.Appendf(out, "&#%d;", r)
		}
	}
	return out
}
