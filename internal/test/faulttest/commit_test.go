package faulttest

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/internal/store/disk"
)

// Every write to the store and the site goes through a disk.Stage. It is cheap enough on its own
// to try every cut at every step, where whole runs are sampled.

// twoCommits changes a tree twice. The second commit uses the same names in the stage as the first.
type twoCommits struct{ files int }

var beforeCommits = tree{"cache/": "", "cache/old/": "", "cache/old/edited": "0", "cache/old/removed": "0", "cache/state/": "", "cache/state/fetched": "0"}

// run makes the commits, and returns the trees before, between and after them.
func (c twoCommits) run(t tester) []tree {
	versions := []tree{beforeCommits}
	for _, version := range []string{"1", "2"} {
		stage, err := disk.OpenStage("cache", "state/stage")
		check(t, err)
		change := stage.Change()
		for i := range c.files {
			check(t, change.Put(fmt.Sprintf("new/deep/%d", i), []byte(version)))
		}
		check(t, change.Put("old/edited", []byte(version)))
		check(t, change.Put("state/fetched", []byte(version)))
		change.Remove("old/removed")
		check(t, stage.Commit(change))
		check(t, stage.Close())
		versions = append(versions, readTree(t, "."))
		if c.files > 2 {
			break
		}
	}
	return versions
}

// torn returns the first cut after which reopening the stage gives none of the versions, or "".
func (c twoCommits) torn(t tester, forget func(disk.Op) bool, cutTwice bool) string {
	var versions []tree
	wrecks, model := record(t, beforeCommits, forget, func() { versions = c.run(t) })
	if diff := model.after(nothing).without("cache/state/stage/").diff(versions[len(versions)-1]); diff != "" {
		return "a cut after the last commit loses:\n" + diff
	}
	reopen := func() {
		if _, err := disk.OpenStage("cache", "state/stage"); err != nil && forget == nil {
			t.Fatalf("%v", err)
		}
	}
	for i := 0; i < len(wrecks); i++ {
		w := wrecks[i]
		if cutTwice && !strings.Contains(w.moment, "and then") {
			again, _ := record(t, w.files, forget, reopen)
			for _, next := range again {
				if !slices.ContainsFunc(wrecks, func(w wreck) bool { return w.files.equal(next.files) }) {
					wrecks = append(wrecks, wreck{w.moment + ", and then " + next.moment, next.files})
				}
			}
		} else {
			w.files.restore(t)
			reopen()
		}
		if files := readTree(t, "."); !slices.ContainsFunc(versions, files.equal) {
			return fmt.Sprintf("%s leaves %q", w.moment, files)
		}
	}
	return ""
}

func TestCommitIsWhole(t *testing.T) {
	workIn(t)
	t.Run("cut again while recovering", func(t *testing.T) {
		if torn := (twoCommits{files: 2}).torn(t, nil, true); torn != "" {
			t.Error(torn)
		}
	})
	t.Run("flushing the file system", func(t *testing.T) {
		flushedAll := false
		watch := func(op disk.Op) bool {
			flushedAll = flushedAll || op.Kind == disk.FlushAll
			return false
		}
		if torn := (twoCommits{files: 64}).torn(t, watch, false); torn != "" {
			t.Error(torn)
		}
		if runtime.GOOS == "linux" && !flushedAll {
			t.Error("the commit is too small to flush the file system")
		}
	})
}

// The model must be able to fail: each of these flushes is needed, and it shows that.
func TestModelCatchesMissingFlush(t *testing.T) {
	workIn(t)
	for name, pattern := range map[string]string{
		"staged files":      "cache/state/stage/[0-9]",
		"the plan":          "cache/state/stage/plan*",
		"the stage's names": "cache/state/stage",
		"a changed folder":  "cache/old",
		"a new folder":      "cache",
	} {
		forget := func(op disk.Op) bool {
			match, _ := filepath.Match(filepath.FromSlash(pattern), op.Path) // the patterns are well-formed
			return match
		}
		if (twoCommits{files: 2}).torn(t, forget, false) == "" {
			t.Errorf("nothing goes wrong without the flush of %s", name)
		}
	}
	if runtime.GOOS == "linux" && (twoCommits{files: 64}).torn(t, func(op disk.Op) bool { return op.Kind == disk.FlushAll }, false) == "" {
		t.Error("nothing goes wrong without the flush of the file system")
	}
}
