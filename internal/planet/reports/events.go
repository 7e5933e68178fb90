package reports

import (
	"context"
	"time"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
)

// Events returns the occurrences that overlap [from, to), by start, less the cancelled ones.
// The warnings say what a limit leaves out.
func Events(ctx context.Context, p *planet.Planet, from, to time.Time) (events []agenda.Event, warnings []string, err error) {
	c, err := p.Catalog(ctx)
	if err != nil {
		return nil, nil, err
	}
	all, refused := agenda.Expand(c, from, to, p.Config.Planet.Timezone)
	for _, refusal := range refused {
		warnings = append(warnings, refusal.String())
	}
	return agenda.Events(agenda.Merge(c, all)), warnings, nil
}
