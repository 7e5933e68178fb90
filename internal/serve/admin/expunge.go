package admin

import (
	"context"
	"net/http"

	"github.com/vesper-planet/vesper/internal/planet"
)

// A plan is what the expunge page has listed.
type plan struct{ All []planet.Expunged }

func (p *Page) planExpunge(v *visit) (err error) {
	v.Plan = &plan{}
	if v.Plan.All, err = v.Planet.PlanExpunge(); err == nil {
		v.render("expunge.html", http.StatusOK)
	}
	return err
}

func (p *Page) expunge(v *visit) (string, error) {
	entries := 0
	err := p.change(v, func(ctx context.Context, l *planet.Live) error {
		report, err := l.Run(ctx, planet.Steps{Expunge: true})
		for _, x := range report.Expunged {
			entries += x.Entries
		}
		return err
	})
	return "Expunged " + count(entries, "entry", "entries") + ".", err
}
