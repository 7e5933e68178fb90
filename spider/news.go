package spider

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

const (
	// A fault that comes and goes is one piece of news, until it has stayed away for quietPeriod,
	// or has stayed for lastingFailure.
	quietPeriod    = 7 * 24 * time.Hour
	lastingFailure = 24 * time.Hour

	// An outage takes at least minOutage sources, and nine in ten of those that worked the day before.
	minOutage = 3
	dayBefore = 25 * time.Hour
)

// A failure is a source that failed in this commit, or was left for later.
type failure struct {
	address string
	// host is set if the failure speaks of the whole host.
	host      string
	postponed bool
}

// reportFailures tells the operator of new failures: of an outage in one line, of a host's trouble
// in one line, and of the others by source.
func (c *commit) reportFailures() {
	byHost := map[string][]failure{}
	for _, f := range c.failures {
		byHost[f.host] = append(byHost[f.host], f)
	}
	alone := byHost[""]
	delete(byHost, "")
	lost := c.excuseOutage(len(c.failures) > 0)
	if len(lost) > 0 && len(byHost) != 1 {
		if !c.states.Outage {
			c.report.News = append(c.report.News, fmt.Sprintf(
				"%d sources failed at once, so the fault is probably this machine's network; every run tries them again: %s", len(lost), commonest(lost)))
		}
		c.states.Outage = true
		return
	}
	c.states.Outage = len(lost) > 0
	for host, failures := range byHost {
		if !c.reportHost(host, failures) {
			alone = append(alone, failures...)
		}
	}
	for _, f := range alone {
		s := c.states.ByAddress[f.address]
		lasting := s.Told.Before(s.FailingSince) && c.now.Sub(s.FailingSince) >= lastingFailure
		if s.Failures > 0 && (s.Told.IsZero() || lasting) {
			c.report.news(s.Shown(f.address), s.Error+whatToDo(s, s.Shown(f.address)))
			s.Told = c.now
		}
	}
	maps.DeleteFunc(c.states.Hosts, func(_ string, h state.Host) bool { return c.now.Sub(h.Seen).Abs() > quietPeriod })
}

// whatToDo returns the hint for a source on the web that has stopped working. It may be the only mail about it.
func whatToDo(s *state.Source, shown string) string {
	switch {
	case s.LastSuccess.IsZero() || !address.IsWeb(shown):
		return ""
	case s.Gone:
		return "\nhint: give it its new address with vesper move, or run vesper retire " + address.ForShell(shown)
	}
	return "\nhint: it will be tried again; if vesper status still lists it in a few weeks, use vesper move or vesper retire"
}

// reportHost records a host's trouble, and reports whether that accounts for its sources' failures.
func (c *commit) reportHost(host string, failures []failure) bool {
	h, pause := c.states.Hosts[host], c.http.Paused(host)
	postponed := len(slices.DeleteFunc(slices.Clone(failures), func(f failure) bool { return !f.postponed }))
	told, several := h.Told && c.now.Sub(h.Seen) <= quietPeriod, len(failures) > 1 || postponed > 0
	if pause == nil {
		return told
	}
	if several && !told {
		c.report.news(host, fmt.Sprintf("%s; %s", pause.Cause, hostToll(len(failures)-postponed, postponed)))
	}
	if h = (state.Host{Seen: c.now, Told: told || several, Cause: pause.Cause}); pause.Asked {
		h.Until = waitUntil(c.now, pause.Until.Sub(c.options.Now()).Round(time.Second))
	}
	if c.states.Hosts == nil {
		c.states.Hosts = map[string]state.Host{}
	}
	c.states.Hosts[host] = h
	return h.Told
}

func hostToll(failed, postponed int) string {
	switch {
	case postponed == 0:
		return fmt.Sprintf("%d of its feeds failed", failed)
	case failed == 0:
		return fmt.Sprintf("%d of its feeds will be read later", postponed)
	}
	return fmt.Sprintf("%d of its feeds failed, and %d will be read later", failed, postponed)
}

// excuseOutage finds out whether nearly all sources on the web have stopped working together. If
// so, the failures are not counted against them, and it returns their causes.
func (c *commit) excuseOutage(anyFailed bool) (causes []string) {
	if !anyFailed {
		return nil
	}
	var web []*state.Source
	var latest time.Time
	for key, s := range c.states.ByAddress {
		if address.IsWeb(s.Shown(key)) && !s.Left && !s.Gone && s.Postponed == "" && !s.LastSuccess.IsZero() {
			if web = append(web, s); s.LastSuccess.After(latest) {
				latest = s.LastSuccess
			}
		}
	}
	var failing []*state.Source
	var working, resting int
	for _, s := range web {
		switch {
		case s.Error != "" && (s.Failures == 0 || latest.Sub(s.LastSuccess) <= dayBefore):
			failing = append(failing, s)
		case s.Error != "": // it has troubles of its own
		case c.now.Sub(s.LastSuccess) < sameRun:
			working++
		default:
			resting++
		}
	}
	if len(failing) < max(minOutage, 9*working, resting) {
		return nil
	}
	for _, s := range failing {
		s.Failures, s.WaitUntil, s.Lapse, causes = 0, time.Time{}, nil, append(causes, s.Error)
	}
	return causes
}

func commonest(causes []string) string {
	counts := map[string]int{}
	for _, cause := range causes {
		counts[cause]++
	}
	return slices.MaxFunc(causes, func(a, b string) int {
		if counts[a] == counts[b] {
			return strings.Compare(b, a)
		}
		return counts[a] - counts[b]
	})
}

// resumePauses has the client keep to the pauses that hosts asked earlier runs for, and go gently
// with those that have lately rationed their answers.
func resumePauses(client *fetch.Client, states *state.Sources) {
	rationed := map[string]bool{}
	for host, h := range states.Hosts {
		if !h.Until.IsZero() {
			client.SetPause(fetch.Pause{Host: host, Cause: h.Cause, Until: h.Until, Asked: true})
		}
		rationed[host] = fetch.IsRationing(h.Cause)
	}
	client.SetRationed(rationed)
}
