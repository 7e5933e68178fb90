package faulttest

import (
	"errors"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/vesper-planet/vesper/internal/store/disk"
)

// runWith runs the scenario from its start. Each step, numbered from 0, fails with the error
// that fault gives it, if any. A write that fails leaves half its file.
func (s *scenario) runWith(t tester, fault func(n int, op disk.Op) error) error {
	s.before.restore(t)
	var mu sync.Mutex
	n := 0
	defer func() { disk.Intercept(unflushed) }()
	disk.Intercept(func(op disk.Op, step func() error) error {
		mu.Lock()
		defer mu.Unlock()
		err := fault(n, op)
		if n++; err == nil {
			return unflushed(op, step)
		}
		if op.Kind == disk.Write && step() == nil {
			info, statErr := os.Stat(op.Path)
			if statErr != nil {
				return statErr
			}
			err = errors.Join(err, os.Truncate(op.Path, info.Size()/2))
		}
		return &os.PathError{Op: string(op.Kind), Path: op.Path, Err: err}
	})
	_, err := s.run(t)
	return err
}

// ops returns the steps of an undisturbed run.
func (s *scenario) ops(t tester) (ops []disk.Op) {
	check(t, s.runWith(t, func(_ int, op disk.Op) error {
		ops = append(ops, op)
		return nil
	}))
	return ops
}

// failEach tries a fault that begins at each step in turn. The run must report it, and the next must make up for it.
func failEach(t *testing.T, s *scenario, few int, cause error, fails func(n, first int, op disk.Op) bool) {
	steps, tried := len(s.ops(t)), 0
	for _, first := range sample(t, steps, few) {
		var failed []disk.Op
		err := s.runWith(t, func(n int, op disk.Op) error {
			if !fails(n, first, op) {
				return nil
			}
			failed = append(failed, op)
			return cause
		})
		if len(failed) == 0 {
			check(t, err)
			continue
		}
		if tried++; !errors.Is(err, cause) {
			t.Fatalf("step %d, %v, failed, and the run returned %v", first, failed[0], err)
		}
		if fault := s.recover(t); fault != "" {
			t.Fatalf("after step %d, %v, failed:\n%s", first, failed[0], fault)
		}
	}
	if t.Logf("tried %d of %d steps", tried, steps); tried == 0 {
		t.Fatal("no step failed")
	}
}

func TestOneStepFails(t *testing.T) {
	eachScenario(t, func(t *testing.T, s *scenario) {
		failEach(t, s, 8, syscall.EIO, func(n, first int, op disk.Op) bool { return n == first && !ontoFolder(op) })
	})
}

// ontoFolder reports a rename that fails in any case, after which the store merges the two folders.
func ontoFolder(op disk.Op) bool {
	info, err := os.Stat(op.To)
	return op.Kind == disk.Rename && err == nil && info.IsDir()
}

func TestDiskFills(t *testing.T) {
	eachScenario(t, func(t *testing.T, s *scenario) {
		failEach(t, s, 4, syscall.ENOSPC, func(n, first int, op disk.Op) bool {
			return n >= first && (op.Kind == disk.Write || op.Kind == disk.Mkdir)
		})
	})
}

// A kernel turns a failing disk read-only, so that not even cleaning up works.
func TestDiskTurnsReadOnly(t *testing.T) {
	eachScenario(t, func(t *testing.T, s *scenario) {
		failEach(t, s, 3, syscall.EROFS, func(n, first int, _ disk.Op) bool { return n >= first })
	})
}

func TestReadOnlyStoreIsRefusedUntouched(t *testing.T) {
	s := laterRun(t)
	s.before.restore(t)
	disk.Intercept(func(op disk.Op, _ func() error) error {
		return &os.PathError{Op: string(op.Kind), Path: op.Path, Err: syscall.EROFS}
	})
	_, err := run(s.now, s.steps)
	if !errors.Is(err, syscall.EROFS) || !strings.Contains(err.Error(), "cache") {
		t.Errorf("the error is %v, want one that names the store and the cause", err)
	}
	if diff := readTree(t, ".").diff(s.before); diff != "" {
		t.Error(diff)
	}
}

// A file that is written where readers look could be seen half written.
func TestFilesAreWrittenOutOfSight(t *testing.T) {
	eachScenario(t, func(t *testing.T, s *scenario) {
		for _, op := range s.ops(t) {
			if op.Kind == disk.Write && !strings.Contains(op.Path, "stage") && !strings.HasSuffix(op.Path, ".new") {
				t.Errorf("%s is written in place", op.Path)
			}
		}
	})
}
