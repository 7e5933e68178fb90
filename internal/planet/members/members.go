// Package members tries, adds, moves, retires and removes a planet's sources.
//
// Whatever it decides it writes to the config. It tries an address in a store that is thrown away.
package members

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/reports"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// sourceNamed returns the source that the operator means, by any of its addresses or by its site.
func sourceNamed(ctx context.Context, p *planet.Planet, name string) (config.Source, *catalog.Source, error) {
	c, err := p.Catalog(ctx)
	if err != nil {
		return config.Source{}, nil, err
	}
	sources, err := p.Sources()
	if err != nil {
		return config.Source{}, nil, err
	}
	shown := cmp.Or(c.FindSource(name, true), c.FindSource(planet.WithScheme(name), true))
	i := slices.IndexFunc(sources, func(s config.Source) bool { return shown != nil && s.Address == shown.Address })
	if i < 0 {
		return config.Source{}, nil, fmt.Errorf("%s is %w", address.Public(name), config.ErrNotFound)
	}
	return sources[i], shown, nil
}

// setOption sets an option of a source: in its section, or in that of the list that brought it.
func setOption(p *planet.Planet, s config.Source, key string, values ...string) error {
	if s.List == "" {
		return config.SetOption(p.Configs, s.Section, key, strings.Join(values, " "))
	}
	sources, err := p.Sources()
	if err != nil {
		return err
	}
	return config.SetMemberOption(p.Configs, topList(sources, s).Section, s.Section, key, values...)
}

// topList returns the section that has brought a source, which is its own unless a reading list has.
func topList(sources []config.Source, s config.Source) config.Source {
	for s.List != "" {
		s = sources[slices.IndexFunc(sources, func(other config.Source) bool { return other.Address == s.List })]
	}
	return s
}

// Unretire has a retired source fetched and shown again, and returns its address.
func Unretire(ctx context.Context, p *planet.Planet, name string) (string, error) {
	switch s, _, err := sourceNamed(ctx, p, name); {
	case err != nil:
		return "", err
	case !s.Retired.IsSet():
		return "", fmt.Errorf("%s is not retired", s.Section)
	default:
		return s.Section, unretire(p, s)
	}
}

func unretire(p *planet.Planet, s config.Source) error {
	if s.List != "" { // the list itself may say so
		return setOption(p, s, "retired", "false")
	}
	return setOption(p, s, "retired")
}

// Approve records in the config that a suspect feed is genuine, and returns its address.
// The feed's posts come in when it is next read.
func Approve(ctx context.Context, p *planet.Planet, name string) (source string, err error) {
	s, shown, err := sourceNamed(ctx, p, name)
	if err != nil {
		return "", err
	}
	if shown.Health != state.Suspected {
		if left, err := reports.HeldPosts(p, shown); err != nil {
			return "", err
		} else if shown.State.Suspect == nil && len(left) > 0 {
			return s.Section, setOption(p, s, "approved", shown.State.LeftHeld.UTC().Format(time.RFC3339))
		}
		return "", fmt.Errorf("%s is not held back: it is %s", s.Section, shown.Health)
	}
	// Later than the suspicion and than the approval before, whatever the clock says.
	at := slices.MaxFunc([]time.Time{p.Now(), shown.State.Suspect.Since, shown.State.Approved.Add(time.Second)}, time.Time.Compare)
	return s.Section, setOption(p, s, "approved", at.UTC().Format(time.RFC3339))
}

// retirementDay returns the day that was typed, or else today, and its end.
func retirementDay(p *planet.Planet, typed string) (string, time.Time, error) {
	typed = cmp.Or(strings.TrimSpace(typed), p.Now().In(p.Zone()).Format(time.DateOnly))
	day, err := config.ParseDay(typed)
	if err != nil {
		err = fmt.Errorf("%w, not %q", err, typed)
	}
	return typed, day.End(p.Zone()), err
}

// PlanRetire returns the day that Retire would write, and the posts that it would hide.
func PlanRetire(ctx context.Context, p *planet.Planet, name, day string) (on string, hidden []reports.Post, _ error) {
	on, end, err := retirementDay(p, day)
	if err != nil {
		return "", nil, err
	}
	_, shown, err := sourceNamed(ctx, p, name)
	if err != nil {
		return "", nil, err
	}
	for _, it := range shown.Posts {
		if it.Place().Unix() > end.Unix() {
			hidden = append(hidden, reports.PostOf(p, it))
		}
	}
	return on, hidden, nil
}

// Retire stops fetching a source, and hides its posts of after a day, which is today if empty.
// It returns the source's address and the day.
func Retire(ctx context.Context, p *planet.Planet, name, day string) (source, on string, err error) {
	if day, _, err = retirementDay(p, day); err != nil {
		return "", "", err
	}
	s, _, err := sourceNamed(ctx, p, name)
	if err != nil {
		return "", "", err
	}
	return s.Section, day, setOption(p, s, "retired", day)
}
