package running

import (
	"maps"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// notices are warnings, by the step that gave them.
type notices map[string][]string

// report adds the warnings to a report, as news if they are new, so that cron mails each once.
func (n notices) report(w *atomstore.Writer, report *Report) error {
	return state.UpkeepFile.Edit(w, func(u *state.Upkeep) {
		if u.Notices == nil {
			u.Notices = map[string][]state.Notice{}
		}
		for _, step := range slices.Sorted(maps.Keys(n)) {
			given := state.NoticesOf(n[step])
			for i, warning := range n[step] {
				report.Warnings = append(report.Warnings, warning)
				if !slices.Contains(u.Notices[step], given[i]) {
					report.News = append(report.News, warning)
				}
			}
			if u.Notices[step] = given; len(given) == 0 {
				delete(u.Notices, step)
			}
		}
	})
}
