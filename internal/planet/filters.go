package planet

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/entry/filter"
	"github.com/vesper-planet/vesper/spider"
)

// A filterSet makes each of a planet's filter programs once, however many sources use it.
type filterSet struct {
	timeout        time.Duration
	now            func() time.Time
	errs, warnings problemList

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
		}
	}
	return filters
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
