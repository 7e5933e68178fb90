package planet

import (
	"maps"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// noticesFile, in the state, holds the warnings that the operator has been given.
const noticesFile = "notices.json"

// notices are warnings, by the step that gave them.
type notices map[string][]string

// report adds the warnings to a report, as news if they are new, so that cron mails each once.
func (n notices) report(w *atomstore.Writer, report *Report) error {
	given, err := state.Read[notices](w.Store, noticesFile)
	if state.Tolerate(err) != nil {
		return err
	}
	if *given == nil {
		*given = notices{}
	}
	changed := err != nil
	for _, step := range slices.Sorted(maps.Keys(n)) {
		for _, warning := range n[step] {
			report.Warnings = append(report.Warnings, warning)
			if !slices.Contains((*given)[step], warning) {
				report.News = append(report.News, warning)
			}
		}
		changed = changed || !slices.Equal((*given)[step], n[step])
		if (*given)[step] = n[step]; len(n[step]) == 0 {
			delete(*given, step)
		}
	}
	if !changed {
		return nil
	}
	return state.Save(w, noticesFile, given)
}
