package theme

import (
	"cmp"
	"html/template"
	"regexp"
	"slices"
	"strings"
	texttemplate "text/template"
	"text/template/parse"

	"github.com/vesper-planet/vesper/internal/format/charset"
)

const headPart = partsDir + "head.html"

// A definition is a named template. Its tree remembers the file that it came from, for messages.
type definition struct {
	name string
	tree *parse.Tree
}

// parseFile returns the file's body under the name given, and then what it defines.
func (t *Theme) parseFile(path, name string) ([]definition, error) {
	f := t.files[path]
	set, err := texttemplate.New(f.label).Funcs(t.funcs()).Parse(charset.Text(f.data))
	if err != nil {
		return nil, explain(err)
	}
	found := []definition{{name, set.Tree}}
	for _, inner := range set.Templates() {
		if inner.Name() != f.label {
			found = append(found, definition{inner.Name(), inner.Tree})
		}
	}
	return found, nil
}

func (t *Theme) parseParts() ([]definition, error) {
	var parts []definition
	for _, path := range t.names(partFile) {
		found, err := t.parseFile(path, strings.TrimSuffix(strings.TrimPrefix(path, partsDir), ".html"))
		if err != nil {
			return nil, err
		}
		parts = append(parts, found...)
	}
	return parts, nil
}

// parsePage gives a page its own copy of the parts, so that its definitions replace theirs
// for this page alone.
func (t *Theme) parsePage(path string) (*template.Template, error) {
	own, err := t.parseFile(path, path)
	set, partsErr := t.withParts(own)
	if err = cmp.Or(partsErr, err); err != nil {
		return nil, err
	}
	return set.Lookup(path), nil
}

func (t *Theme) withParts(own []definition) (*template.Template, error) {
	parts, err := t.parts()
	if err != nil {
		return nil, err
	}
	// With missingkey=zero, an option that is not set reads as "".
	set := template.New("").Funcs(t.funcs()).Option("missingkey=zero")
	var head []parse.Node
	for _, d := range slices.Concat(parts, own) {
		tree := d.tree.Copy()
		// What a page puts in its block "head" comes after parts/head.html, not in its place.
		if d.name == "head" {
			tree.Root.Nodes = slices.Concat(head, tree.Root.Nodes)
			if head == nil && d.tree.ParseName == t.files[headPart].label {
				head = d.tree.Copy().Root.Nodes
			}
		}
		if _, err := set.AddParseTree(d.name, tree); err != nil {
			return nil, explain(err)
		}
	}
	return set, nil
}

// jargon is the part of the template packages' messages that does not help a theme's author.
var jargon = regexp.MustCompile(`^(html/)?template: ?|executing "[^"]*" at |error calling \w+: |\bview\.`)

// A templateError starts with the file and line.
type templateError struct{ cause error }

func (e templateError) Error() string { return jargon.ReplaceAllString(e.cause.Error(), "") }
func (e templateError) Unwrap() error { return e.cause }

func explain(err error) error {
	if err == nil {
		return nil
	}
	return templateError{err}
}
