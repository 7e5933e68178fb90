package splice

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/arrival"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/internal/store/disk"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/splice/internal/output"
	"github.com/vesper-planet/vesper/splice/internal/site"
)

// A stamp says what a build was made from and what it left, and how long the clock alone changes
// nothing. That is until midnight at most, so every day has a build that trusts no stamp.
type stamp struct {
	Inputs  digest.Sum `json:"inputs"`
	Results digest.Sum `json:"results"`
	From    time.Time  `json:"from"`
	Until   time.Time  `json:"until"`
}

// Update is Build for a program that runs often. If nothing has changed since the last Update it
// reads no index and lays nothing out, and the report is empty: it has no Site.
func (s *Splicer) Update(ctx context.Context, w *atomstore.Writer, sources []Source) (Report, error) {
	// Templates may run programs, and only reading a folder tells what it holds.
	if len(s.venus.Templates) > 0 || slices.ContainsFunc(sources, func(source Source) bool { return source.Folder != "" }) {
		return s.Build(ctx, w, sources)
	}
	now, folder := s.options.Now(), s.folder(sources)
	inputs, err := s.digestInputs(w, sources)
	if err != nil {
		return Report{}, err
	}
	// The stamp lies with the indexes since, like them, it is checked before use and can be lost.
	file := filepath.Join(w.Dir(), "index", "site-"+atomstore.KeyOfEntry(s.siteName()).String())
	var last stamp
	if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &last) == nil &&
		last.Inputs == inputs && !now.Before(last.From) && now.Before(last.Until) {
		if results, err := digestResults(w.Store, folder); err == nil && results == last.Results && output.IsWhole(ctx, w.Store, folder) {
			return Report{}, nil
		}
	}
	report, err := s.Build(ctx, w, sources)
	if err != nil || len(report.Warnings) > 0 {
		return report, err
	}
	results, err := digestResults(w.Store, folder)
	if err != nil {
		return report, err
	}
	data, err := json.Marshal(stamp{inputs, results, s.options.Now(), report.Site.until})
	if err != nil {
		return report, err
	}
	return report, disk.Overwrite(file, data)
}

// digestInputs sums up all that load reads, but for the clock and what builds write themselves.
func (s *Splicer) digestInputs(w *atomstore.Writer, sources []Source) (digest.Sum, error) {
	options, settings := s.options, catalogSettings(sources)
	options.Venus, options.AccentColor = nil, nil // they count through the materials and the theme
	sum := digest.Of(options).Text(site.Program(), options.Timezone.String()).Add(s.theme.Fingerprint())
	for _, m := range s.venus.Materials(settings, true) {
		sum = sum.Add(uint64(m.Digest()))
	}
	stored, err := catalog.Digest(w, settings)
	if err != nil {
		return 0, err
	}
	pictures, err := state.Digest(w.Store, copies.RecordFile)
	return sum.Add(uint64(stored)).Add(uint64(pictures)), err
}

// digestResults sums up the bookkeeping that a build writes.
func digestResults(store *atomstore.Store, folder output.Folder) (digest.Sum, error) {
	files, err := state.Digest(store, tagsFile, templatesFile, arrival.SummariesFile)
	records, recordsErr := output.Digest(store, folder)
	return files.Add(uint64(records)), errors.Join(err, recordsErr)
}
