package ical

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

// A clock gives a zone's offset from UTC at an instant.
type clock interface {
	offset(instant int64) int64
}

func wallOf(c clock, instant int64) int64 { return instant + c.offset(instant) }

// instantOf returns when a clock shows a wall time. A time that it skips is read with the offset
// before the gap, and one that it shows twice is the first (RFC 5545, 3.3.5). time.Date
// promises neither, and does one thing in New York and the other in Berlin.
func instantOf(c clock, wall int64) int64 {
	before := c.offset(wall - day)
	if c.offset(wall-before) != before {
		if after := c.offset(wall + day); c.offset(wall-after) == after {
			return wall - after
		}
	}
	return wall - before
}

type locationClock struct{ *time.Location }

func (c locationClock) offset(instant int64) int64 {
	_, offset := time.Unix(instant, 0).In(c.Location).Zone()
	return int64(offset)
}

// A definedClock is a calendar's own zone, as its changes in order. There is at least one.
type definedClock []change

type change struct{ at, from, to int64 }

func (c definedClock) offset(instant int64) int64 {
	i := sort.Search(len(c), func(i int) bool { return c[i].at > instant })
	if i == 0 {
		return c[0].from
	}
	return c[i-1].to
}

const (
	// Exchange's zones start in 1601, and take 1,400 changes and 60,000 steps to get here.
	lastZoneYear = 2300
	maxChanges   = 5000
	maxZoneSteps = 200_000
)

var definedClocks memo[definedClock]

// define returns the clock of a zone. All events of a calendar carry the same definition,
// so it is worked out once.
func define(z *atomstore.Zone, work *budget) (clock, error) {
	var key []byte
	for _, c := range z.Changes {
		for _, n := range []int64{int64(c.From), int64(c.To), c.Start.Unix(), int64(len(c.Rule)), int64(len(c.Dates))} {
			key = binary.AppendVarint(key, n)
		}
		key = append(key, c.Rule...)
		for _, t := range c.Dates {
			key = binary.AppendVarint(key, t.Unix())
		}
	}
	if c, ok := definedClocks.get(string(key)); ok {
		return c, nil
	}
	if *work < 0 {
		return nil, errTooSlow
	}
	own := budget(maxZoneSteps)
	c, err := listChanges(z, &own)
	work.spend(maxZoneSteps - int(own))
	if err != nil {
		return nil, fmt.Errorf("time zone %.80q: %w", z.Name, err)
	}
	definedClocks.put(string(key), c)
	return c, nil
}

func listChanges(z *atomstore.Zone, work *budget) (definedClock, error) {
	var list definedClock
	for _, c := range z.Changes {
		from, to := int64(c.From), int64(c.To)
		add := func(wall int64) { list = append(list, change{wall - from, from, to}) }
		add(c.Start.Unix())
		for _, t := range c.Dates {
			add(t.Unix())
		}
		r, err := parseRule(c.Rule)
		if err != nil {
			return nil, err
		}
		if r != nil {
			s := newStepper(r, c.Start.Unix(), definedClock{{from: from, to: from}}, false, work)
			for wall := range s.between(s.start, firstOf(lastZoneYear+1, 1)) {
				add(wall)
			}
		}
		if *work < 0 {
			return nil, errTooSlow
		}
	}
	if len(list) == 0 || len(list) > maxChanges {
		return nil, fmt.Errorf("it has %d changes of offset, not from 1 to %d", len(list), maxChanges)
	}
	slices.SortStableFunc(list, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	return list, nil
}

// A memo is a cache that starts afresh when full, since strangers choose its keys.
type memo[T any] struct {
	mu     sync.RWMutex
	values map[string]T
}

func (m *memo[T]) get(key string) (T, bool) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	v, ok := m.values[key]
	return v, ok
}

func (m *memo[T]) put(key string, v T) {
	const size = 1024 // more than there are IANA zones
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil || len(m.values) >= size {
		m.values = make(map[string]T)
	}
	m.values[key] = v
}
