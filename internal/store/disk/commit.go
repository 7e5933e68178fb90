package disk

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// planFile, in the stage, lists the steps of a commit. Once it is on disk the commit will
// happen: at once, or when the stage is next opened.
const planFile = "plan.json"

type step struct {
	Target string `json:"target"`
	Staged string `json:"staged,omitempty"` // empty for a removal
}

// Commit makes the changes durable: all of them, or after a failure possibly none.
// Steps are taken in order of their paths. Only one Commit may run at a time.
func (s *Stage) Commit(changes ...*Change) error {
	if s.broken != nil {
		return s.broken
	}
	var plan []step
	var written []string
	for _, c := range changes {
		if c.failed != nil {
			return c.failed
		}
		for target, staged := range c.steps {
			plan = append(plan, step{target, staged})
		}
		written = slices.AppendSeq(written, maps.Keys(c.written))
	}
	if len(plan) == 0 {
		return nil
	}
	slices.SortStableFunc(plan, func(a, b step) int { return cmp.Compare(a.Target, b.Target) })
	if err := s.commit(plan, written); err != nil {
		if exists(filepath.Join(s.dir, planFile)) {
			s.broken = err
		}
		return fmt.Errorf("writing to %s: %w", s.root, err)
	}
	return nil
}

func (s *Stage) commit(plan []step, written []string) error {
	if err := s.prepare(); err != nil {
		return err
	}
	if len(plan) == 1 && plan[0].Staged != "" { // one rename needs no plan
		if err := flush(s.root, written...); err != nil {
			return err
		}
		return s.apply(plan)
	}
	if err := flush(s.root, append(written, s.dir)...); err != nil {
		return err
	}
	data, err := json.Marshal(plan)
	if err != nil {
		return err
	}
	if err := Replace(filepath.Join(s.dir, planFile), data); err != nil {
		return err
	}
	return s.finish(plan)
}

// finish carries out a plan and retires it.
func (s *Stage) finish(plan []step) error {
	if err := s.apply(plan); err != nil {
		return err
	}
	if err := remove(filepath.Join(s.dir, planFile)); err != nil {
		return err
	}
	return flush(s.root, s.dir) // a plan that came back would act on a later commit's files
}

// apply takes the steps that have not been taken yet.
func (s *Stage) apply(plan []step) error {
	folders := map[string]bool{}
	for _, st := range plan {
		if !filepath.IsLocal(st.Target) || st.Staged != "" && !filepath.IsLocal(st.Staged) {
			return fmt.Errorf("%s leads out of %s", st.Target, s.root)
		}
		target := filepath.Join(s.root, st.Target)
		folder := filepath.Dir(target)
		var err error
		switch {
		case st.Staged != "":
			if !folders[folder] {
				err = MakeDirs(folder)
			}
			if err == nil {
				err = move(filepath.Join(s.dir, st.Staged), target, folders)
			}
		case !exists(folder):
			continue
		default:
			err = remove(target)
		}
		if err != nil {
			return err
		}
		folders[folder] = true
	}
	return flush(s.root, slices.Collect(maps.Keys(folders))...)
}

// move renames a staged file or folder, unless that is done already. A folder that has
// appeared in the meantime is merged with, at every depth, and noted in folders.
func move(staged, target string, folders map[string]bool) error {
	if _, err := os.Lstat(staged); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	err := rename(staged, target)
	if err == nil {
		return nil
	}
	files, listErr := os.ReadDir(staged)
	if listErr != nil || !exists(target) {
		return err
	}
	for _, f := range files {
		if err := move(filepath.Join(staged, f.Name()), filepath.Join(target, f.Name()), folders); err != nil {
			return err
		}
	}
	folders[target] = true
	return nil
}

func (s *Stage) recover() error {
	if !exists(s.dir) {
		return nil
	}
	data, err := os.ReadFile(filepath.Join(s.dir, planFile))
	if err == nil {
		var plan []step
		if err := json.Unmarshal(data, &plan); err != nil {
			return fmt.Errorf("%s is damaged (remove its folder to go on): %w", filepath.Join(s.dir, planFile), err)
		}
		if err := s.finish(plan); err != nil {
			return err
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return remove(s.dir)
}
