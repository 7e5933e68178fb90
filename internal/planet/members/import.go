package members

import (
	"fmt"
	"os"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/format/readinglist"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/sanitize"
)

// ImportList appends the feeds of an OPML file to the config. It returns how many were added, how
// many the planet had already, and why each of the others was refused.
func ImportList(p *planet.Planet, file string) (added, known int, refused []error, err error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return 0, 0, nil, err
	}
	members, err := readinglist.Parse(string(config.KindOPML), data, "", "")
	if err != nil {
		return 0, 0, nil, fmt.Errorf("%s: %w", file, err)
	}
	sources, err := p.Sources()
	if err != nil {
		return 0, 0, nil, err
	}
	have := map[string]bool{}
	for _, s := range sources {
		have[address.Canonical(s.Address)] = true
	}
	var subs []config.Subscription
	for _, m := range members {
		switch shown := address.Public(m.Address); {
		case have[address.Canonical(shown)]:
			known++
		case !address.IsWeb(shown): // in the config, a stranger's path would be read as the operator's own
			refused = append(refused, fmt.Errorf("cannot add %q: not a web address", shown))
		default:
			have[address.Canonical(shown)] = true
			sub := config.Subscription{Address: m.Address, Name: clean.Line(m.Options["name"])}
			if link := sanitize.URL(m.Options["link"], ""); address.IsWeb(link) {
				sub.Link = link
			}
			subs = append(subs, sub)
		}
	}
	unfit, err := config.AddSources(p.Configs[0], subs)
	return len(subs) - len(unfit), known, append(refused, unfit...), err
}
