package trace

import (
	"maps"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/state"
)

const goneFolder = "gone" // in the state

// NoSource files the posts whose source the store has forgotten, or must not name.
const NoSource atomstore.SourceKey = "other"

// DeletedByFeed is what became of a post that its author took down.
const DeletedByFeed = "deleted by its feed"

// Gone holds the marks of a source's posts that have left no other trace, by what became of them.
// A reason completes the words "it was".
type Gone map[string][]Mark

func goneFile(source atomstore.SourceKey) string { return goneFolder + "/" + string(source) + ".json" }

func marksOf(key atomstore.EntryKey, link string) []Mark {
	if link == "" {
		return []Mark{key}
	}
	return []Mark{key, mark("page", Page(link))}
}

// Add notes what became of a post.
func (g Gone) Add(reason string, key atomstore.EntryKey, link string) {
	g[reason] = append(g[reason], marksOf(key, link)...)
}

// Save stages the addition of g to the source's record, where it replaces what was said of the same posts.
func (g Gone) Save(store *atomstore.Store, change *atomstore.Change, source atomstore.SourceKey) error {
	if len(g) == 0 {
		return nil
	}
	all, err := readGone(store, source)
	if err != nil {
		return err
	}
	for _, reason := range slices.Sorted(maps.Keys(g)) {
		added := Erased(nil).With(g[reason])
		for other, marks := range all {
			all[other] = slices.DeleteFunc(marks, added.has)
		}
		all[reason] = added.With(all[reason])
	}
	maps.DeleteFunc(all, func(_ string, marks []Mark) bool { return len(marks) == 0 })
	return state.Update(store, change, goneFile(source), &all)
}

// Absorb stages the removal of a source's record, and takes its posts over under one reason.
func (g Gone) Absorb(store *atomstore.Store, change *atomstore.Change, source atomstore.SourceKey, reason string) error {
	old, err := readGone(store, source)
	if err != nil {
		return err
	}
	for _, marks := range old {
		g[reason] = append(g[reason], marks...)
	}
	return change.SetState(goneFile(source), nil)
}

func readGone(store *atomstore.Store, source atomstore.SourceKey) (Gone, error) {
	g, err := state.Read[Gone](store, goneFile(source))
	if *g == nil {
		*g = Gone{}
	}
	return *g, state.Tolerate(err)
}

// Fates returns, by source, what became of the post with an id or address.
func Fates(store *atomstore.Store, id, link string) (map[atomstore.SourceKey]string, error) {
	files, err := state.Folder(store, goneFolder)
	if err != nil {
		return nil, err
	}
	wanted, fates := marksOf(atomstore.KeyOfEntry(id), link), map[atomstore.SourceKey]string{}
	for _, file := range files {
		source := atomstore.SourceKey(strings.TrimSuffix(file, ".json"))
		g, err := readGone(store, source)
		if err != nil {
			return nil, err
		}
		for _, reason := range slices.Sorted(maps.Keys(g)) {
			if slices.ContainsFunc(g[reason], func(m Mark) bool { return slices.Contains(wanted, m) }) {
				fates[source] = reason
			}
		}
	}
	return fates, nil
}
