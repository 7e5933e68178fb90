package planet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/agnivade/levenshtein"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/entry/filter"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/spider"
)

// A filterSet makes each of a planet's filter programs once, however many sources use it.
type filterSet struct {
	timeout        time.Duration
	now            func() time.Time
	errs, warnings problemList
	// found are the names of those that an earlier run has had.
	found []string

	mu       sync.Mutex
	programs map[string]*filter.Filter // nil for one that is skipped
}

func newFilterSet(timeout time.Duration, now func() time.Time) *filterSet {
	return &filterSet{timeout: timeout, now: now, programs: map[string]*filter.Filter{}}
}

// of returns a source's filters: what the config adds to its entries, then the cheap rules, then the programs.
func (fs *filterSet) of(s config.Source) []spider.Filter {
	var filters []spider.Filter
	if len(s.AddCategories) > 0 || s.DefaultLocation != "" {
		filters = append(filters, filter.Addition{Categories: s.AddCategories, Location: s.DefaultLocation})
	}
	options := filter.RuleOptions{
		Filter: s.Filter, FilterTitle: s.FilterTitle, FilterLink: s.FilterLink,
		Exclude: s.Exclude, ExcludeTitle: s.ExcludeTitle, ExcludeLink: s.ExcludeLink,
		Categories: s.Categories, ExcludeCategories: s.ExcludeCategories,
	}
	for _, rule := range filter.Rules(options) {
		filters = append(filters, rule)
	}
	for _, f := range s.Filters {
		if program := fs.program(f); program != nil {
			filters = append(filters, program.For(s.Options, fs.now))
		} else if fs.isLost(f) {
			filters = append(filters, lostFilter(f.Name))
		}
	}
	return filters
}

// isLost reports whether a filter that cannot be had is one that an earlier run has had, or that with a slip in its name.
func (fs *filterSet) isLost(f config.Filter) bool {
	return slices.ContainsFunc(fs.found, func(name string) bool { return levenshtein.ComputeDistance(name, f.Name) <= 2 })
}

// A lostFilter stands for a program that has gone missing. To skip it would publish all that it kept out.
type lostFilter string

func (f lostFilter) Name() string { return string(f) }

func (f lostFilter) Fingerprint() string { return "lost " + string(f) }

func (f lostFilter) Apply(context.Context, *atomstore.Entry) (*atomstore.Entry, error) {
	return nil, fmt.Errorf("filter %s: its file has gone", f)
}

// RecordFilters notes which of the sources' filters are there, or have been.
func (p *Planet) RecordFilters(w *atomstore.Writer, sources []config.Source) error {
	found := slices.Clone(p.filters.found)
	for _, s := range sources {
		for _, f := range s.Filters {
			if f.Path != "" && !slices.Contains(found, f.Name) && p.filters.program(f) != nil {
				found = append(found, f.Name)
			}
		}
	}
	if len(found) == len(p.filters.found) {
		return nil
	}
	return state.UpkeepFile.Edit(w, func(u *state.Upkeep) { u.Filters = found })
}

func (fs *filterSet) program(f config.Filter) *filter.Filter {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	key := fmt.Sprintf("%q %q %q", f.Name, f.Path, f.Args)
	made, known := fs.programs[key]
	if known {
		return made
	}
	made, err := filter.New(filter.Spec{Name: f.Name, Path: f.Path, Args: f.Args}, fs.timeout)
	switch {
	case errors.Is(err, filter.ErrMissing) && fs.isLost(f):
		fs.warnings.add(config.Problem{Pos: f.Pos, Message: err.Error() + "; new posts wait for it"})
	case errors.Is(err, filter.ErrMissing), errors.Is(err, filter.ErrUnsupported):
		fs.warnings.add(config.Problem{Pos: f.Pos, Message: err.Error() + ", so it is skipped"})
	case err != nil:
		fs.errs.add(config.Problem{Pos: f.Pos, Message: err.Error()})
	}
	fs.programs[key] = made
	return made
}

// TryFilters runs each filter program once, on a sample entry, and returns the faults.
func (p *Planet) TryFilters(ctx context.Context) (errs []error) {
	tried := map[*filter.Filter]bool{nil: true}
	for _, s := range p.Config.Sources {
		for _, f := range s.Filters {
			program := p.filters.program(f)
			if tried[program] {
				continue
			}
			tried[program] = true
			if err := program.For(s.Options, p.filters.now).Try(ctx); err != nil {
				errs = append(errs, fmt.Errorf("%s: on a sample entry: %w", f.Pos, err))
			}
		}
	}
	return errs
}

// chain returns one function that applies the filters in turn.
func chain(filters []spider.Filter) func(context.Context, *atomstore.Entry) (*atomstore.Entry, error) {
	return func(ctx context.Context, e *atomstore.Entry) (_ *atomstore.Entry, err error) {
		for _, f := range filters {
			if e, err = f.Apply(ctx, e); e == nil || err != nil {
				return nil, err
			}
		}
		return e, nil
	}
}

// FilterOf returns the fingerprint of a source's filters, and a function that applies them.
func (p *Planet) FilterOf(s config.Source) (string, func(context.Context, *atomstore.Entry) (*atomstore.Entry, error)) {
	filters := p.filters.of(s)
	return ledger.Fingerprint(filters), chain(filters)
}
