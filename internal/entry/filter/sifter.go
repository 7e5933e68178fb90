package filter

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/antchfx/xmlquery"
	"github.com/antchfx/xpath"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/pattern"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/venus/venusxml"
)

// A test looks at a view of an entry, such as its text.
type test[View any] func(View) (bool, error)

// sifter keeps the entries that pass every test in "require" and none in "exclude".
func sifter[View any](args arguments, compile func(string) (test[View], error), view func(*atomstore.Entry, venusxml.Settings) (View, error)) (step, error) {
	type rule struct {
		test test[View]
		want bool
	}
	var rules []rule
	for _, key := range []string{"require", "exclude"} {
		for _, line := range args.lines(key) {
			t, err := compile(line)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", key, err)
			}
			rules = append(rules, rule{t, key == "require"})
		}
	}
	return func(_ context.Context, e *atomstore.Entry, s venusxml.Settings) (*atomstore.Entry, error) {
		v, err := view(e, s)
		if err != nil {
			return nil, err
		}
		for _, r := range rules {
			if got, err := r.test(v); err != nil || got != r.want {
				return nil, err
			}
		}
		return e, nil
	}, nil
}

func newRegexpSifter(args arguments) (step, error) {
	compile := func(source string) (test[string], error) {
		p, err := pattern.Compile(source)
		if err != nil {
			return nil, err
		}
		return p.Match, nil
	}
	return sifter(args, compile, func(e *atomstore.Entry, _ venusxml.Settings) (string, error) { return Text(e), nil })
}

var prefixes = map[string]string{
	"atom": xmlns.Atom, "xhtml": xmlns.XHTML, "planet": xmlns.Planet, "vesper": xmlns.Vesper, "dc": xmlns.DC, "xml": xmlns.XML,
}

func newXPathSifter(args arguments) (step, error) {
	compile := func(source string) (test[*xmlquery.Node], error) {
		if _, err := xpath.CompileWithNS(source, prefixes); err != nil {
			return nil, fmt.Errorf("bad XPath `%s`: %w", source, err)
		}
		return func(doc *xmlquery.Node) (bool, error) { return holds(source, doc) }, nil
	}
	return sifter(args, compile, func(e *atomstore.Entry, s venusxml.Settings) (*xmlquery.Node, error) {
		doc, err := venusxml.Entry(e, s)
		if err != nil {
			return nil, err
		}
		return xmlquery.Parse(strings.NewReader(doc))
	})
}

// holds evaluates an expression as a truth value. It compiles it anew, because a compiled one
// keeps state as it runs.
func holds(source string, doc *xmlquery.Node) (result bool, err error) {
	defer func() {
		// This is how the library reports an argument of the wrong type.
		if fault := recover(); fault != nil {
			err = fmt.Errorf("XPath `%s`: %v", source, fault)
		}
	}()
	expr, err := xpath.CompileWithNS(source, prefixes)
	if err != nil {
		return false, err
	}
	switch v := expr.Evaluate(xmlquery.CreateXPathNavigator(doc)).(type) {
	case *xpath.NodeIterator:
		result = v.MoveNext()
	case bool:
		result = v
	case float64:
		result = v != 0 && !math.IsNaN(v)
	case string:
		result = v != ""
	}
	return result, nil
}
