package splice_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/inside"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/venus/sitespec"
	"github.com/vesper-planet/vesper/splice"
)

// A scheduled planet is one that is updated again and again.
type scheduled struct {
	*planet
	options splice.Options
	venus   *sitespec.Spec
	now     time.Time
	faces   string
}

func (p *scheduled) splicer() *splice.Splicer {
	p.options.Now = func() time.Time { return p.now }
	s, err := inside.Of[interface {
		NewWithVenus(*sitespec.Spec) (*splice.Splicer, error)
	}](p.options).NewWithVenus(p.venus)
	p.check(err)
	return s
}

// update builds, and checks that a full build has nothing to add. It returns the paths that it wrote.
func (p *scheduled) update(after string) []string {
	p.Helper()
	report, err := p.splicer().Build(p.Context(), p.writer, p.sources)
	p.check(err)
	full, err := p.splicer().Rebuild(p.Context(), p.writer, p.sources)
	if p.check(err); len(full.Written)+len(full.Removed) > 0 {
		p.Errorf("after %s, a full build wrote %v and removed %v", after, full.Written, full.Removed)
	}
	return report.Written
}

func (p *scheduled) editState(edit func(*state.Source)) {
	states, err := state.ReadSources(p.writer.Store)
	p.check(err)
	source := states.Of(p.sources[0].Address)
	edit(&source)
	states.ByAddress[p.sources[0].Address] = &source
	p.check(state.Save(p.writer, state.SourcesFile, states))
}

func (p *scheduled) write(dir, name, text string) {
	p.check(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
	p.check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
}

func TestBuildFollowsEachChange(t *testing.T) {
	p := &scheduled{planet: newPlanet(t), now: newest.Add(time.Hour), faces: t.TempDir()}
	p.options = splice.Options{Name: "Planet", OutputDir: p.output, ThemeDir: t.TempDir(), WeeklyDigest: true}
	p.venus = &sitespec.Spec{OutputDir: p.output, Materials: sitespec.Materials{Dirs: []string{p.faces}}}
	p.add(post("one", 20, "a"), post("two", 30, "a"))
	p.sources[0].Face, p.sources[0].ActivityThreshold = "face.png", 1
	p.editState(func(s *state.Source) { s.Kind, s.FirstSuccess, s.LastSuccess = state.Feed, newest, newest })
	p.update("the first build")
	for _, step := range []struct {
		name   string
		change func()
	}{
		{"a source has become inactive", func() { p.now = newest.Add(5 * time.Hour) }},
		{"the clock went back", func() { p.now = newest.Add(time.Hour) }},
		{"a new day", func() { p.now = newest.Add(24 * time.Hour) }},
		{"a new source", func() { p.add(post("three", 1)) }},
		{"a new post", func() {
			change := p.writer.Change(atomstore.KeyOfSource(p.sources[0].Address))
			_, err := change.Put(post("four", 0))
			p.check(err)
			p.check(p.writer.Commit(change))
		}},
		{"a failure", func() { p.editState(func(s *state.Source) { s.Error = "404 Not Found" }) }},
		{"a source's option", func() { p.sources[1].Name = "Other" }},
		{"a source's zone", func() { p.sources[1].Timezone = time.FixedZone("East", 3600) }},
		{"a hidden post", func() { p.options.Hide = []string{"https://example.org/post/one"} }},
		{"a correction", func() {
			p.options.Corrections = []splice.Correction{{Post: "https://example.org/post/two", Title: "Second"}}
		}},
		{"a pin", func() { p.options.Corrections[0].PinnedUntil = p.now.Add(time.Hour) }},
		{"a new week", func() { p.now = p.now.AddDate(0, 0, 7) }},
		{"titles alone", func() { p.sources[0].Show = "title" }},
		{"pages for posts", func() { p.sources[0].PostPages = "gone" }},
		{"a retirement", func() { p.sources[0].Retired = true }},
		{"the planet's zone", func() { p.options.Timezone = time.FixedZone("West", -3600) }},
		{"the theme", func() { p.write(p.options.ThemeDir, "assets/custom.css", "p {}") }},
		{"a face", func() { p.write(p.faces, "images/face.png", "picture") }},
		{"a deleted page", func() { p.check(os.Remove(filepath.Join(p.output, "archive/index.html"))) }},
		{"a page that was cut short", func() { p.write(p.output, "index.html", "<!doctype") }},
		{"the site's record", func() { p.check(os.Remove(filepath.Join(p.output, ".vesper-files"))) }},
		{"the record of tags", func() { p.check(os.Remove(filepath.Join(p.cache, "state", "site.json"))) }},
		{"a source's folder", func() {
			p.check(os.RemoveAll(filepath.Join(p.cache, "entries", string(atomstore.KeyOfSource(p.sources[1].Address)))))
		}},
	} {
		p.now = p.now.Add(time.Minute)
		p.editState(func(s *state.Source) { s.LastSuccess, s.LastAttempt, s.Validators.ETag = p.now, p.now, step.name })
		if written := p.update("a fetch"); len(written) > 0 {
			t.Errorf("a fetch that found nothing, before %s, changed %v", step.name, written)
		}
		step.change()
		p.update(step.name)
	}

	p.write(p.options.ThemeDir, "clock.html", "{{.Now}}")
	for range 2 {
		if p.now = p.now.Add(time.Second); !slices.Contains(p.update("a second"), "clock.html") {
			t.Error("a page that shows the time was not built again")
		}
	}
}

func TestSearchIndexFollowsAGrowingArchive(t *testing.T) {
	p := &scheduled{planet: newPlanet(t), now: newest.Add(time.Hour)}
	p.options = splice.Options{Name: "Planet", OutputDir: p.output, ItemsPerPage: 1}
	var archive []*atomstore.Entry
	for age := 10; age < 300; age++ {
		archive = append(archive, post(fmt.Sprint("old", age), 7*age))
	}
	p.add(archive...)
	ofIndex := func(paths []string) int {
		return len(slices.DeleteFunc(paths, func(path string) bool { return !strings.HasPrefix(path, "search/") }))
	}
	all, rewritten := ofIndex(p.update("the first build")), []int(nil)
	for age := 8; age >= 0; age-- {
		p.add(post(fmt.Sprint("new", age), 7*age))
		rewritten = append(rewritten, ofIndex(p.update("a new post")))
	}
	if slices.Sort(rewritten); rewritten[0] == 0 || rewritten[4] > 40 {
		t.Errorf("new posts rewrote %v of the index's %d files", rewritten, all)
	}
	p.options.Hide = []string{"https://example.org/post/old200"}
	if count := ofIndex(p.update("a hidden post")); count == 0 || count > all/2 {
		t.Errorf("hiding a post rewrote %d of the index's %d files", count, all)
	}
}
