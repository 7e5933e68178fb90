package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// What a power cut does at each step is tested in internal/test/faulttest.

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantTree compares a folder with a list of "name=content" and "empty/".
func wantTree(t *testing.T, root, want string) {
	t.Helper()
	var got []string
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if path := filepath.Join(root, name); !d.IsDir() {
			data, err := os.ReadFile(path)
			got = append(got, name+"="+string(data))
			return err
		} else if isEmptyDir(path) {
			got = append(got, name+"/")
		}
		return nil
	}))
	if strings.Join(got, " ") != want {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func newStage(t *testing.T) (*Stage, string) {
	root := t.TempDir()
	s, err := OpenStage(root, "stage")
	must(t, err)
	return s, root
}

func failing(kind OpKind, base string) (restore func()) {
	return Intercept(func(op Op, run func() error) error {
		if op.Kind == kind && (filepath.Base(op.Path) == base || filepath.Base(op.To) == base) {
			return syscall.EIO
		}
		return run()
	})
}

func TestTwoChangesFillOneNewFolder(t *testing.T) {
	s, root := newStage(t)
	a, b := s.Change(), s.Change()
	must(t, a.Put("new/a", []byte("1")))
	must(t, a.Put("new/deep/c", []byte("2")))
	must(t, b.Put("new/b", []byte("3")))
	must(t, b.Put("new/removed", nil))
	b.Remove("new/removed")
	b.Remove("never/there")
	must(t, s.Commit(a, b))
	must(t, s.Close())
	wantTree(t, root, "new/a=1 new/b=3 new/deep/c=2")
}

func TestFailedPutIsNeverCommitted(t *testing.T) {
	s, root := newStage(t)
	c := s.Change()
	must(t, c.Put("a", []byte("1")))
	restore := failing(Write, "b")
	putErr := c.Put("new/b", []byte("2"))
	restore()
	if err := s.Commit(c); !errors.Is(putErr, syscall.EIO) || !errors.Is(err, syscall.EIO) {
		t.Errorf("Put gives %v, and Commit %v", putErr, err)
	}
	must(t, s.Close())
	wantTree(t, root, "")
}

func TestInterruptedCommitIsFinished(t *testing.T) {
	s, root := newStage(t)
	c, later := s.Change(), s.Change()
	must(t, errors.Join(c.Put("a", []byte("1")), c.Put("b", []byte("2")), later.Put("c", []byte("3"))))
	restore := failing(Rename, "b")
	err := s.Commit(c)
	restore()
	if laterErr := s.Commit(later); err == nil || laterErr == nil {
		t.Errorf("the commit gives %v, and the next %v", err, laterErr)
	}
	must(t, s.Close())
	_, err = OpenStage(root, "stage")
	must(t, err)
	wantTree(t, root, "a=1 b=2")
}

// After a power cut a folder may be found both in the stage and in its place, with what later steps put in it.
func TestFolderThatIsHalfMovedIsMerged(t *testing.T) {
	root := t.TempDir()
	for name, data := range map[string]string{
		"stage/plan.json": `[{"target":"new","staged":"1"}]`, "stage/1/a": "1", "stage/1/deep/b": "2", "new/deep/c": "3",
	} {
		must(t, Replace(filepath.Join(root, name), []byte(data)))
	}
	_, err := OpenStage(root, "stage")
	must(t, err)
	wantTree(t, root, "new/a=1 new/deep/b=2 new/deep/c=3")
}

func TestNothingLeadsOutOfTheRoot(t *testing.T) {
	s, root := newStage(t)
	if err := s.Change().Put("../a", nil); err == nil {
		t.Error("Put accepts ../a")
	}
	must(t, Replace(filepath.Join(root, "kept"), []byte("1")))
	for plan, want := range map[string]string{`[{"target":"../kept"}]`: "leads out of", `[{"tar`: "is damaged"} {
		must(t, Replace(filepath.Join(root, "inner", "stage", planFile), []byte(plan)))
		if _, err := OpenStage(filepath.Join(root, "inner"), "stage"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the plan %s gives %v, want %q", plan, err, want)
		}
		wantTree(t, root, "inner/stage/plan.json="+plan+" kept=1")
	}
}

func TestReplaceKeepsTheOldFileOnFailure(t *testing.T) {
	root := t.TempDir()
	file := filepath.Join(root, "file")
	must(t, os.WriteFile(file+".new", []byte("left by a crash"), 0o666))
	must(t, Replace(file, []byte("old")))
	for _, kind := range []OpKind{Write, Flush, Rename} {
		restore := failing(kind, "file.new")
		if err := Replace(file, []byte("new")); !errors.Is(err, syscall.EIO) {
			t.Errorf("a failed %s gives %v", kind, err)
		}
		restore()
		wantTree(t, root, "file=old")
	}
}

func TestPruneRemovesOnlyEmptyFolders(t *testing.T) {
	root := t.TempDir()
	for _, dir := range []string{"a/b/c", "a/d", "e/f", "g", "unnamed"} {
		must(t, MakeDirs(filepath.Join(root, dir)))
	}
	must(t, Replace(filepath.Join(root, "e", "file"), nil))
	must(t, Prune(root, ".", "a/b/c", "a/d", "e/f", "e/file", "g/gone"))
	wantTree(t, root, "e/file= unnamed/")
}
