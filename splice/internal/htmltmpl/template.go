// Package htmltmpl runs the .tmpl templates of Venus and Planet 2.0.
//
// Start with Load. A template for a page is translated to html/template, and no value can leave
// the attribute, address, script, style or comment that it is put in. A template for an XML
// document is interpreted, and its output is well-formed whatever the values hold.
package htmltmpl

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"html/template"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/vesper-planet/vesper/internal/format/charset"
)

// ErrXML is what Native returns for an XML template, which html/template cannot write.
var ErrXML = errors.New("an XML template has no native form")

// A LanguageError is what Load returns for a file in another language that uses the same ending,
// as the ports and rivals of Planet do. As htmltmpl, its tags would be text.
type LanguageError struct{ Language, Needs string }

func (e *LanguageError) Error() string {
	return "written in " + e.Language + ", which needs " + e.Needs
}

// otherLanguages are known by a tag.
var otherLanguages = []struct {
	LanguageError
	tag *regexp.Regexp
}{
	// {% for, {{ post.title }}, {{ name |
	{LanguageError{"Jinja2", "Python"}, regexp.MustCompile(`\{%[-+]?\s*[a-z]+\b|\{\{-?\s*[A-Za-z_][\w.]*\s*(?:-?\}\}|[|(\[])`)},
	{LanguageError{"Template Toolkit", "Perl"}, regexp.MustCompile(`\[%[-+]?\s*[A-Za-z_][^%]*%\]`)},
	{LanguageError{"ERB", "Ruby"}, regexp.MustCompile(`<%=[^%]+%>`)},
	{LanguageError{"Cheetah", "Python"}, regexp.MustCompile(`(?m)^\s*#end (?:for|if)\b`)},
	{LanguageError{"Mako", "Python"}, regexp.MustCompile(`(?m)^\s*%\s*end(?:for|if)\b`)},
	{LanguageError{"Genshi", "Python"}, regexp.MustCompile(`xmlns:py\s*=`)},
}

// A Template is a parsed .tmpl file with its includes. It is safe for concurrent use.
type Template struct {
	name        string
	nodes       []node
	files       []string
	fingerprint string
	native      string
	page        *template.Template // nil for XML
}

// Load reads the template at path, and its includes from inc/ beside it.
func Load(path string) (*Template, error) {
	source, err := read(path)
	if err != nil {
		return nil, err
	}
	if !directive.MatchString(source) {
		for _, other := range otherLanguages {
			if other.tag.MatchString(source) {
				return nil, &other.LanguageError
			}
		}
	}
	return Parse(path, source, func(name string) (string, error) { return read(includePath(path, name)) })
}

func read(path string) (string, error) {
	data, err := os.ReadFile(path)
	return charset.Text(data), err
}

func includePath(template, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(template), "inc", name)
}

// Parse parses source. The name, such as "index.html.tmpl", appears in errors and tells what
// kind of file the template writes. Include is given the name in each TMPL_INCLUDE; it may be nil.
func Parse(name, source string, include func(name string) (string, error)) (*Template, error) {
	lex := lexer{root: name, include: include, hash: sha256.New()}
	if err := lex.file(name, source); err != nil {
		return nil, err
	}
	nodes, err := nest(lex.tokens)
	if err != nil {
		return nil, err
	}
	t := &Template{name: name, nodes: nodes, files: lex.files, fingerprint: hex.EncodeToString(lex.hash.Sum(nil))}
	text := lex.text()
	if f := formatOf(name, text); f != xmlFormat {
		code, err := translate(nodes, f, text)
		if err != nil {
			return nil, err
		}
		if t.page, err = code.compile(); err != nil {
			return nil, err
		}
		t.native = code.String()
	}
	return t, nil
}

// Execute writes the output for vars to w.
func (t *Template) Execute(w io.Writer, vars Vars) error {
	if t.page == nil {
		return writeXML(w, t.name, t.nodes, vars)
	}
	if err := t.page.Execute(w, page{vars}); err != nil {
		return fmt.Errorf("%s: %w", t.name, err)
	}
	return nil
}

// page is the least that a translation needs for its dot.
type page struct{ Venus Vars }

// Native returns html/template source that writes the same bytes as Execute. It needs the
// functions of Funcs, and a dot whose method Venus returns the Vars.
func (t *Template) Native() (string, error) {
	if t.page == nil {
		return "", fmt.Errorf("%s: %w", t.name, ErrXML)
	}
	return t.native, nil
}

// Fingerprint changes when the source of the template or of an include does.
func (t *Template) Fingerprint() string { return t.fingerprint }

// Files returns the path of the template, then those of its includes.
func (t *Template) Files() []string { return slices.Clone(t.files) }
