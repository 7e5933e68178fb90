package members

import (
	"slices"

	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// warnOfEvents names a calendar that was passed over, and the options that a source's events lack.
func (t *Trial) warnOfEvents(c *config.Planet) {
	s := t.read
	if s.State.Offered != "" {
		t.warn(s.State.Offered, "the page also links to a calendar, which vesper add can take too")
	}
	if len(s.Events) == 0 && !s.State.Kind.Traits().EventsOnly {
		return
	}
	if c.Options["timezone"] == "" {
		t.warn("", "timezone is not set in [Planet], so its events are shown in UTC")
	}
	if c.Link == "" {
		t.warn("", "link is not set in [Planet], so visitors get no webcal: address to subscribe to")
	}
	if s.Link == "" && slices.ContainsFunc(s.Events, func(it *catalog.Item) bool { return it.Link() == "" }) {
		t.warn("", "link is not set in its section, so its events without an address lead nowhere")
	}
}
