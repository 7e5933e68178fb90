package filter

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/format/pattern"
	"github.com/vesper-planet/vesper/internal/problem"
)

// A Rule is one of the options that keep or drop an entry whole, by a pattern or by its categories.
type Rule struct {
	option string
	values func() []string
	keeps  func(*atomstore.Entry) (bool, error)
}

// RuleOptions are the values of those options for one source.
type RuleOptions struct {
	Filter, FilterTitle, FilterLink    []*pattern.Pattern
	Exclude, ExcludeTitle, ExcludeLink []*pattern.Pattern
	Categories, ExcludeCategories      []string
}

// Rules returns the rules that a source's options make.
func Rules(s RuleOptions) []*Rule {
	var rules []*Rule
	if len(s.Categories) > 0 {
		rules = append(rules, categoryRule("categories", s.Categories, true))
	}
	if len(s.ExcludeCategories) > 0 {
		rules = append(rules, categoryRule("exclude_categories", s.ExcludeCategories, false))
	}
	add := func(option string, patterns []*pattern.Pattern, textOf func(*atomstore.Entry) string, wanted bool) {
		if len(patterns) > 0 {
			rules = append(rules, patternRule(option, patterns, textOf, wanted))
		}
	}
	add("filter_link", s.FilterLink, (*atomstore.Entry).Link, true)
	add("exclude_link", s.ExcludeLink, (*atomstore.Entry).Link, false)
	add("filter_title", s.FilterTitle, title, true)
	add("exclude_title", s.ExcludeTitle, title, false)
	add("filter", s.Filter, Text, true)
	add("exclude", s.Exclude, Text, false)
	return rules
}

// categoryRule keeps the entries that have one of the categories if wanted is true, and otherwise the rest.
func categoryRule(option string, names []string, wanted bool) *Rule {
	named := func(c atomstore.Category) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return strings.EqualFold(name, strings.TrimSpace(c.Term)) || strings.EqualFold(name, strings.TrimSpace(c.Label))
		})
	}
	return &Rule{option, func() []string { return names }, func(e *atomstore.Entry) (bool, error) {
		return slices.ContainsFunc(e.Categories, named) == wanted, nil
	}}
}

// patternRule keeps the entries that match every pattern if wanted is true, and otherwise those that match none.
func patternRule(option string, patterns []*pattern.Pattern, textOf func(*atomstore.Entry) string, wanted bool) *Rule {
	values := func() []string {
		sources := make([]string, len(patterns))
		for i, p := range patterns {
			sources[i] = p.String()
		}
		return sources
	}
	return &Rule{option, values, func(e *atomstore.Entry) (bool, error) {
		text := textOf(e)
		for _, p := range patterns {
			if found, err := p.Match(text); err != nil || found != wanted {
				return false, err
			}
		}
		return true, nil
	}}
}

// Apply returns e, or nil if the rule drops it.
func (r *Rule) Apply(_ context.Context, e *atomstore.Entry) (*atomstore.Entry, error) {
	keep, err := r.keeps(e)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.option, err)
	}
	if !keep {
		return nil, nil
	}
	return e, nil
}

// Advice explains why the categories option keeps none of a source's entries. It returns "" for
// another option, and for a source that merely has nothing in those categories at the moment.
func (r *Rule) Advice(entries []*atomstore.Entry, added Addition, keptBefore bool) string {
	categorized := slices.ContainsFunc(entries, func(e *atomstore.Entry) bool { return len(e.Categories) > 0 })
	kept := func(e *atomstore.Entry) bool {
		keep, _ := r.keeps(added.to(e)) // only patterns fail
		return keep
	}
	if r.option != "categories" || len(entries) == 0 || categorized && keptBefore || slices.ContainsFunc(entries, kept) {
		return ""
	}
	return r.Name() + " is a filter, and keeps none of the entries: to give them a category, use add_categories"
}

// Name names the option, and its value if that is short.
func (r *Rule) Name() string { return cmp.Or(r.setting(), "the option "+r.option) }

// Verdict says that the rule has dropped an entry.
func (r *Rule) Verdict() problem.Problem {
	if setting := r.setting(); setting != "" {
		return problem.New("dropped", "dropped by %s", setting)
	}
	return problem.New("dropped_option", "dropped by the option %s", r.option)
}

// setting returns the option with its value, or "" if that is long.
func (r *Rule) setting() string {
	if values := r.values(); len(values) <= 3 {
		if text := strings.Join(values, ", "); len(text) <= 60 {
			return r.option + " = " + text
		}
	}
	return ""
}

// Fingerprint changes with the option's value.
func (r *Rule) Fingerprint() string { return fmt.Sprint(r.option, digest.Sum(0).Text(r.values()...)) }
