package running

import (
	"cmp"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/spider"
)

// watchFailures is called before a pass. The function that it returns is called after, and names
// the sources that the pass was to read and that are failing, each with its cause. One that
// waits out its backoff counts, unless the pass is only for new sources.
func watchFailures(p *planet.Planet, pass spider.Pass) func(spider.Report) ([]string, error) {
	var before *state.Sources
	if pass.OnlyNew {
		before, _ = state.ReadSources(p.Store) // it is usable anyway, and spider reports the damage
	}
	return func(report spider.Report) (failures []string, err error) {
		if report.Failed == 0 {
			return nil, nil
		}
		after, err := state.ViewSources(p.Store)
		if state.Tolerate(err) != nil {
			return nil, err
		}
		sources, err := p.Sources()
		for _, s := range p.SpiderSources(sources) {
			now := after.Of(s.Address)
			if now.Error != "" && (pass.Only == nil || pass.Only(s.Address)) && (before == nil || wasAsked(before.Of(s.Address), now)) {
				failures = append(failures, cmp.Or(s.Current, s.Address)+": "+now.Error)
			}
		}
		return failures, err
	}
}

func wasAsked(before, after state.Source) bool {
	return after.Failures != before.Failures || !after.LastAttempt.Equal(before.LastAttempt)
}
