package faulttest

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/vesper-planet/vesper/internal/store/disk"
)

// A node models a file or a folder: as programs see it, and as it was last flushed.
// Flushing a file saves its data but not its name; flushing a folder saves its names only.
type node struct {
	data, flushedData   string
	names, flushedNames map[string]*node // nil in a file
}

func newFolder() *node { return &node{names: map[string]*node{}, flushedNames: map[string]*node{}} }

// newModel returns a disk on which the files are all flushed.
func newModel(files tree) *node {
	root := newFolder()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		n := &node{data: files[name]}
		if strings.HasSuffix(name, "/") {
			n = newFolder()
		}
		parent, base := root.find(name)
		parent.names[base] = n
	}
	root.flushAll()
	return root
}

// find returns the folder that holds a path, and the path's last part.
func (n *node) find(name string) (parent *node, base string) {
	parts := strings.Split(path.Clean(filepath.ToSlash(name)), "/")
	for _, part := range parts[:len(parts)-1] {
		n = n.names[part]
	}
	return n, parts[len(parts)-1]
}

func (n *node) flush() { n.flushedData, n.flushedNames = n.data, maps.Clone(n.names) }

func (n *node) flushAll() {
	n.flush()
	for _, child := range n.names {
		child.flushAll()
	}
}

// apply mirrors a step that the real disk has taken.
func (n *node) apply(op disk.Op) error {
	parent, base := n.find(op.Path)
	switch op.Kind {
	case disk.Write:
		data, err := os.ReadFile(op.Path)
		if parent.names[base] == nil {
			parent.names[base] = &node{}
		}
		parent.names[base].data = string(data)
		return err
	case disk.Mkdir:
		parent.names[base] = newFolder()
	case disk.Rename:
		to, name := n.find(op.To)
		to.names[name] = parent.names[base]
		delete(parent.names, base)
	case disk.Remove:
		delete(parent.names, base)
	case disk.Flush:
		if base == "." {
			n.flush()
		} else {
			parent.names[base].flush()
		}
	case disk.FlushAll:
		n.flushAll()
	default:
		return fmt.Errorf("the model does not know %q", op.Kind)
	}
	return nil
}

// A cut says what survives although it was not flushed.
type cut struct {
	name  string
	names func(folder string) bool
	data  bool
}

func inStage(folder string) bool { return strings.Contains(folder, "stage/") }

var (
	nothing    = cut{"nothing unflushed survives", func(string) bool { return false }, false}
	everything = cut{"everything survives, as in a kill", func(string) bool { return true }, true}
	cuts       = []cut{
		nothing,
		{"names survive, and data does not", func(string) bool { return true }, false},
		// Folders reach the disk in any order. The state that says "already fetched" may be first.
		{"only the state's names survive", func(folder string) bool { return folder == "cache/state/" }, false},
		{"all names survive but those in a stage", func(folder string) bool { return !inStage(folder) }, false},
		everything,
	}
)

// after returns the files that a cut leaves.
func (n *node) after(c cut) tree {
	files := tree{}
	var walk func(n *node, folder string)
	walk = func(n *node, folder string) {
		names := n.flushedNames
		if c.names(folder) {
			names = n.names
		}
		for name, child := range names {
			switch {
			case child.names != nil:
				files[folder+name+"/"] = ""
				walk(child, folder+name+"/")
			case c.data:
				files[folder+name] = child.data
			default:
				files[folder+name] = child.flushedData
			}
		}
	}
	walk(n, "")
	return files
}

// A wreck is what one cut after one step leaves.
type wreck struct {
	moment string
	files  tree
}

// record mirrors work on a model, and returns each different wreck that a cut could leave, and the
// model at the end. The flushes for which forget is true have no effect.
func record(t tester, from tree, forget func(disk.Op) bool, work func()) (wrecks []wreck, model *node) {
	from.restore(t)
	model = newModel(from)
	var mu sync.Mutex
	defer func() { disk.Intercept(unflushed) }()
	disk.Intercept(func(op disk.Op, step func() error) error {
		mu.Lock()
		defer mu.Unlock()
		if err := unflushed(op, step); err != nil || isFlush(op) && forget != nil && forget(op) {
			return err
		}
		if err := model.apply(op); err != nil {
			return err
		}
		for _, c := range cuts {
			files := model.after(c)
			if !slices.ContainsFunc(wrecks, func(w wreck) bool { return files.equal(w.files) }) {
				wrecks = append(wrecks, wreck{fmt.Sprintf("a cut after %v in which %s", op, c.name), files})
			}
		}
		return nil
	})
	work()
	if diff := model.after(everything).diff(readTree(t, ".")); diff != "" {
		t.Fatalf("files changed behind the model's back:\n%s", diff)
	}
	return wrecks, model
}

func cutPower(t *testing.T, s *scenario, few int) {
	wrecks, model := record(t, s.before, nil, func() {
		_, err := s.run(t)
		check(t, err)
	})
	if diff := model.after(nothing).without("cache/state/stage/", "output/.vesper-stage/").diff(s.after); diff != "" {
		t.Fatalf("a cut after the run's end loses:\n%s", diff)
	}
	for _, w := range wrecks {
		if half := s.halfFile(w.files); half != "" {
			t.Fatalf("after %s, %s", w.moment, half)
		}
	}
	tried := sample(t, len(wrecks), few)
	for _, i := range tried {
		wrecks[i].files.restore(t)
		if fault := s.recover(t); fault != "" {
			t.Fatalf("after %s:\n%s", wrecks[i].moment, fault)
		}
	}
	t.Logf("recovered from %d of %d different wrecks", len(tried), len(wrecks))
}

func TestPowerCut(t *testing.T) {
	eachScenario(t, func(t *testing.T, s *scenario) { cutPower(t, s, 12) })
	eachBinScenario(t, func(t *testing.T, s *scenario) { cutPower(t, s, 4) })
	t.Run("large run", func(t *testing.T) {
		if !*thorough {
			t.Skip("needs -thorough; TestCommitIsWhole flushes a whole file system too")
		}
		s := largeRun(t)
		for _, root := range []string{"cache", "output"} {
			if runtime.GOOS == "linux" && !slices.Contains(s.ops(t), disk.Op{Kind: disk.FlushAll, Path: root}) {
				t.Fatalf("the run is too small to flush all of %s", root)
			}
		}
		cutPower(t, s, 0)
	})
}
