package planet

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// settleKey chooses the address under which a source that has moved is stored: the first of its
// addresses that the store knows. So a slip in formerly costs nothing.
func (p *Planet) settleKey(s *config.Source) {
	if len(s.Formerly) == 0 {
		return
	}
	all := s.Addresses()
	known := slices.IndexFunc(all, func(a string) bool { return p.knows(atomstore.KeyOfSource(a)) })
	if s.Address = all[max(known, 0)]; known == len(all)-1 && s.Formerly[0] != s.Section {
		p.warnings.add(config.Problem{Pos: s.Pos, Message: fmt.Sprintf(
			"formerly: the store has nothing of %s; it must be spelt as that section's name was", s.Formerly[0])})
	}
}

// knows reports whether a source has been read into the store.
func (p *Planet) knows(key atomstore.SourceKey) bool {
	return p.Store.Has(key) || ledger.Exists(p.Store, key)
}

// isRetired reports whether a source is no longer fetched.
func (p *Planet) isRetired(s config.Source) bool {
	return s.Retired.IsSet() && (s.Retired.Always || !p.options.Now().Before(s.Retired.End(p.zone()).AddDate(0, 0, -1)))
}

func (p *Planet) zone() *time.Location { return cmp.Or(p.Config.Planet.Timezone, time.UTC) }

// sourceNamed returns the source that the operator means, by any of its addresses or by its site.
func (p *Planet) sourceNamed(c *catalog.Catalog, name string) (config.Source, *catalog.Source, error) {
	sources, err := p.Sources()
	if err != nil {
		return config.Source{}, nil, err
	}
	shown := cmp.Or(c.FindSource(name, true), c.FindSource(withScheme(name), true))
	i := slices.IndexFunc(sources, func(s config.Source) bool { return shown != nil && s.Address == shown.Address })
	if i < 0 {
		return config.Source{}, nil, fmt.Errorf("%s is %w", address.Public(name), config.ErrNotFound)
	}
	return sources[i], shown, nil
}

// setOption sets an option of a source: in its section, or in that of the list that brought it.
func (p *Planet) setOption(s config.Source, key string, values ...string) error {
	if s.List == "" {
		return config.SetOption(p.options.Configs, s.Section, key, strings.Join(values, " "))
	}
	sources, err := p.Sources()
	if err != nil {
		return err
	}
	return config.SetMemberOption(p.options.Configs, topList(sources, s).Section, s.Section, key, values...)
}

// topList returns the section that has brought a source, which is its own unless a reading list has.
func topList(sources []config.Source, s config.Source) config.Source {
	for s.List != "" {
		s = sources[slices.IndexFunc(sources, func(other config.Source) bool { return other.Address == s.List })]
	}
	return s
}

// Unretire has a retired source fetched and shown again, and returns its address.
func (p *Planet) Unretire(ctx context.Context, name string) (string, error) {
	c, err := p.catalog(ctx)
	if err != nil {
		return "", err
	}
	switch s, _, err := p.sourceNamed(c, name); {
	case err != nil:
		return "", err
	case !s.Retired.IsSet():
		return "", fmt.Errorf("%s is not retired", s.Section)
	default:
		return s.Section, p.unretire(s)
	}
}

func (p *Planet) unretire(s config.Source) error {
	if s.List != "" { // the list itself may say so
		return p.setOption(s, "retired", "false")
	}
	return p.setOption(s, "retired")
}

// Approve records in the config that a suspect feed is genuine, and returns its address.
// The feed's posts come in when it is next read.
func (p *Planet) Approve(ctx context.Context, name string) (source string, err error) {
	c, err := p.catalog(ctx)
	if err != nil {
		return "", err
	}
	s, shown, err := p.sourceNamed(c, name)
	if err != nil {
		return "", err
	}
	if shown.Health != state.Suspected {
		return "", fmt.Errorf("%s is not held back: it is %s", s.Section, shown.Health)
	}
	// Later than the suspicion and than the approval before, whatever the clock says.
	at := slices.MaxFunc([]time.Time{p.options.Now(), shown.State.Suspect.Since, shown.State.Approved.Add(time.Second)}, time.Time.Compare)
	return s.Section, p.setOption(s, "approved", at.UTC().Format(time.RFC3339))
}

// retirementDay returns the day that was typed, or else today, and its end.
func (p *Planet) retirementDay(typed string) (string, time.Time, error) {
	typed = cmp.Or(strings.TrimSpace(typed), p.options.Now().In(p.zone()).Format(time.DateOnly))
	day, err := config.ParseDay(typed)
	if err != nil {
		err = fmt.Errorf("%w, not %q", err, typed)
	}
	return typed, day.End(p.zone()), err
}

// PlanRetire returns the day that Retire would write, and the posts that it would hide.
func (p *Planet) PlanRetire(ctx context.Context, name, day string) (on string, hidden []Post, _ error) {
	on, end, err := p.retirementDay(day)
	if err != nil {
		return "", nil, err
	}
	c, err := p.catalog(ctx)
	if err != nil {
		return "", nil, err
	}
	_, shown, err := p.sourceNamed(c, name)
	if err != nil {
		return "", nil, err
	}
	for _, it := range shown.Posts {
		if it.Place().Unix() > end.Unix() {
			hidden = append(hidden, p.post(it))
		}
	}
	return on, hidden, nil
}

// Retire stops fetching a source, and hides its posts of after a day, which is today if empty.
// It returns the source's address and the day.
func (p *Planet) Retire(ctx context.Context, name, day string) (source, on string, err error) {
	if day, _, err = p.retirementDay(day); err != nil {
		return "", "", err
	}
	c, err := p.catalog(ctx)
	if err != nil {
		return "", "", err
	}
	s, _, err := p.sourceNamed(c, name)
	if err != nil {
		return "", "", err
	}
	return s.Section, day, p.setOption(s, "retired", day)
}
