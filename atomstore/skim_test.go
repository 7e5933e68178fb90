package atomstore_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/vesper-planet/vesper/atomstore"
)

func TestSkimmingGivesTheIndex(t *testing.T) {
	store, w, dir := newStore(t)
	entries := make([]*atomstore.Entry, 200)
	for i := range entries {
		entries[i] = rapid.Custom(drawEntry).Example(i)
		entries[i].ID = fmt.Sprint("urn:post:", i)
	}
	must(t, w.Commit(stage(t, w, entries...)))
	want, err := store.Index(blog)
	must(t, err)
	if got, ok := atomstore.Skim(store, blog); !ok || len(got) != len(entries) || !slices.Equal(got, want) {
		t.Errorf("skimming gives %d rows, that are vouched for: %t, and equal to the index: %t", len(got), ok, slices.Equal(got, want))
	}

	// Damage in a part that skimming passes over.
	file := filepath.Join(dir, "entries", string(blog), want[0].Key.String()+".atom")
	data, err := os.ReadFile(file)
	must(t, err)
	must(t, os.WriteFile(file, bytes.Replace(data, []byte("</source>"), []byte("<<<<<<< HEAD\n</source>"), 1), 0o666))
	must(t, os.RemoveAll(filepath.Join(dir, "index")))
	if got, err := store.Index(blog); err != nil || !slices.Equal(got, want[1:]) {
		t.Errorf("with one damaged file of %d, the index has %d rows, and %v", len(want), len(got), err)
	}
}
