package admin

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/reports"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// readWithin is how long the operator waits for a poll: a little longer than the default feed_timeout.
// It goes on without them.
const readWithin = 25 * time.Second

var errStillReading = errors.New("it is still being read: load this page again in a moment")

func (p *Page) refresh(v *visit) (string, error) {
	source := v.r.PostForm.Get("url")
	if source == "" {
		return p.refreshAll(v)
	}
	before, err := v.statusOf(v.Planet, source)
	if err != nil {
		return "", err
	}
	v.next = sourcePage(source)
	result, err := p.read(v, source, before.Entries)
	if err != nil {
		return "", fmt.Errorf("%s: %w", before.Name, err)
	}
	return before.Name + ": " + result, nil
}

// poll returns nil once the polls have ended, and the site has what they brought.
func (p *Page) poll(v *visit, source string) error {
	ctx, cancel := context.WithTimeout(v.r.Context(), readWithin)
	defer cancel()
	switch unbuilt, err := p.server.Refresh(ctx, source); {
	case errors.Is(err, context.DeadlineExceeded):
		return errStillReading
	case err != nil:
		return err
	case unbuilt != nil:
		return fmt.Errorf("what was read has not reached the site: %w", unbuilt)
	}
	return nil
}

// read polls a source that had so many entries, and says how that went.
func (p *Page) read(v *visit, source string, had int) (string, error) {
	if err := p.poll(v, source); err != nil {
		return "", err
	}
	s, err := v.statusOf(p.server.Look().Planet, source)
	switch {
	case err != nil:
		return "", err
	case isFailing(*s):
		return "", errors.New("it could not be read: " + s.Message)
	case s.Postponed:
		return "", errors.New("it was not asked: " + s.Message)
	case s.State == state.Suspected:
		return "", errors.New("it was read, and is " + s.Message)
	case s.State == state.Retired:
		return "", errors.New("it is retired, and so is not read")
	}
	return strings.TrimSuffix("It was read, and has "+growth(had, s.Entries)+". Note: "+s.Message, " Note: "), nil
}

func (p *Page) refreshAll(v *visit) (string, error) {
	tally := func(l *planet.Planet) (entries, failing int, err error) {
		all, err := reports.Statuses(v.r.Context(), l)
		for _, s := range all {
			if entries += s.Entries; isFailing(s) || s.Postponed {
				failing++
			}
		}
		return entries, failing, err
	}
	had, _, err := tally(v.Planet)
	if err != nil {
		return "", err
	}
	if err := p.poll(v, ""); err != nil {
		return "", err
	}
	has, failing, err := tally(p.server.Look().Planet)
	if err == nil && failing > 0 {
		err = fmt.Errorf("%s could not be read, and the planet has %s", count(failing, "source", "sources"), growth(had, has))
	}
	return "Every source was read, and the planet has " + growth(had, has) + ".", err
}

func isFailing(s reports.Status) bool { return s.State == state.Failing || s.State == state.Gone }

func growth(had, has int) string {
	switch {
	case has > had:
		return count(has-had, "more entry", "more entries")
	case has < had:
		return count(had-has, "entry", "entries") + " fewer"
	}
	return "as many entries as before"
}
