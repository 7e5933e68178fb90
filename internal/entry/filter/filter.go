// Package filter changes or drops entries on their way into the store.
//
// Start with New. A filter is an outside program, or one of Venus's bundled filters, which are
// built in. Filters see entries that have not been sanitized, and their results are not either.
package filter

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/entry/program"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/venus/venusxml"
)

// The filters that New cannot make, though nothing is wrong with the rest of the planet.
var (
	ErrMissing     = errors.New("not found")
	ErrUnsupported = errors.New("cannot run")
)

// unsupported names, by ending, the kinds of filter that ran inside Venus itself.
var unsupported = map[string]string{
	".plugin": "a Venus plugin", ".genshi": "a Genshi template", ".dj": "a Django template", ".tmpl": "an htmltmpl template",
}

// A Spec is a filter as the config names it.
type Spec struct {
	Name string
	Path string // "" if the file is not on disk
	Args []program.Arg
}

// A Filter is safe for concurrent use.
type Filter struct {
	name        string
	fingerprint string
	run         step
	readsXML    bool
	options     map[string]string
	now         func() time.Time
}

// A step is given a copy of the entry, whose fields it may replace. It returns nil to drop it.
type step func(context.Context, *atomstore.Entry, venusxml.Settings) (*atomstore.Entry, error)

// New returns the filter that s names. An outside program may take timeout for each entry.
func New(s Spec, timeout time.Duration) (*Filter, error) {
	source, run, err := resolve(s, timeout)
	if err != nil {
		return nil, failure(s.Name, err)
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", s.Name, s.Args, source))
	readsXML := source != nil || baseName(s.Name) == "xpath_sifter.py"
	return &Filter{name: s.Name, fingerprint: hex.EncodeToString(sum[:]), run: run, readsXML: readsXML, now: time.Now}, nil
}

// For returns the filter as it runs on one source, whose options it sees as planet: elements.
// The clock dates the entries that have no date.
func (f *Filter) For(options map[string]string, now func() time.Time) *Filter {
	if !f.readsXML {
		return f
	}
	bound := *f
	bound.options, bound.now = options, now
	bound.fingerprint += fmt.Sprint(digest.Of(options))
	return &bound
}

func baseName(name string) string {
	return strings.ToLower(path.Base(strings.ReplaceAll(name, `\`, "/")))
}

// resolve returns what to run, and the content of its file unless it is built in.
func resolve(s Spec, timeout time.Duration) (source []byte, run step, err error) {
	base := baseName(s.Name)
	if kind, ok := unsupported[path.Ext(base)]; ok {
		return nil, nil, fmt.Errorf("%w %s: rewrite it as a program or XSLT stylesheet that reads and prints one Atom entry",
			ErrUnsupported, kind)
	}
	source, err = nil, fs.ErrNotExist
	if s.Path != "" {
		source, err = os.ReadFile(s.Path)
	}
	missing := errors.Is(err, fs.ErrNotExist)
	if b, ok := builtins[base]; ok && (missing || b.replaces(source)) {
		run, err = b.make(s.Args)
		return nil, run, err
	}
	if missing {
		return nil, nil, fmt.Errorf("%w: put it beside the config, or its folder in filter_directories", ErrMissing)
	}
	return source, outside(program.Program{Path: s.Path, Args: s.Args, Timeout: timeout, TimeoutOption: "filter_timeout"}), err
}

// Name returns the name that the config uses.
func (f *Filter) Name() string { return f.name }

// Fingerprint changes with the arguments, the options that the filter sees, and the content that the file had when New read it.
func (f *Filter) Fingerprint() string { return f.fingerprint }

// Apply returns the filtered entry, or nil if the filter drops it. An error means that the filter
// is broken, and says nothing about the entry. It starts with "filter NAME: ", by which splice
// keeps the rest off the site.
//
// Apply does not modify e, but the result may share its slices and event. The result keeps what
// identifies and places e, whatever the filter does.
func (f *Filter) Apply(ctx context.Context, e *atomstore.Entry) (*atomstore.Entry, error) {
	clone := *e
	result, err := f.run(ctx, &clone, venusxml.Settings{Options: f.options, Now: f.now()})
	if err != nil {
		return nil, failure(f.name, err)
	}
	return result, nil
}

// failure names the filter for the operator. The words of its code do not, since they are public.
func failure(name string, cause error) error {
	return problem.Wrap(problem.Problem{{Text: "filter " + name + ": " + cause.Error(), Code: "filter"}}, cause)
}
