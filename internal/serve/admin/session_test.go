package admin

import (
	"net/netip"
	"slices"
	"testing"
	"time"
)

func TestGuessingIsSlowed(t *testing.T) {
	var g guesses
	client, now := netip.MustParsePrefix("192.0.2.1/32"), time.Now()
	var waits []int
	for range 12 {
		wait, _ := g.try(client, now)
		if now = now.Add(wait); wait > 0 {
			g.try(client, now)
		}
		waits = append(waits, int(wait.Seconds()))
	}
	if want := []int{0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 60, 60}; !slices.Equal(waits, want) {
		t.Errorf("waits: %v", waits)
	}
	if wait, _ := g.try(netip.MustParsePrefix("192.0.2.2/32"), now); wait != 0 {
		t.Errorf("another client waits %v", wait)
	}
	_, right := g.try(client, now.Add(longestWait))
	right()
	if wait, _ := g.try(client, now); wait != 0 {
		t.Errorf("after the right password: %v", wait)
	}
}
