package planet

import (
	"errors"
	"html"
	"io/fs"
	"regexp"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/store/trace"
)

// damagedFolder, in the state, holds the files that repairs have set aside.
const damagedFolder = "damaged"

// keyOfDamaged returns the key of the entry in a file that was set aside, if it is one of the source's.
func keyOfDamaged(source atomstore.SourceKey, name string) (key atomstore.EntryKey, ok bool) {
	digits, ours := strings.CutPrefix(strings.TrimSuffix(name, ".atom.bad"), string(source)+"-")
	ok = ours && key.UnmarshalText([]byte(digits)) == nil
	return key, ok
}

// The first of each in an entry's file is the entry's own. No parser reads such a file.
var (
	linkInFile  = regexp.MustCompile(`<link rel="alternate"[^>]*? href="([^"]*)"`)
	titleInFile = regexp.MustCompile(`<title[^>]*>([^<]*)`)
)

// damagedSightings returns what can be made out of a source's entries that were set aside.
func damagedSightings(store *atomstore.Store, source atomstore.SourceKey) (all []sighting, err error) {
	names, err := state.Folder(store, damagedFolder)
	for _, name := range names {
		key, ok := keyOfDamaged(source, name)
		if !ok {
			continue
		}
		data, err := store.State(damagedFolder + "/" + name)
		if err != nil {
			return nil, err
		}
		entry, _, _ := strings.Cut(string(data), "<source")
		first := func(pattern *regexp.Regexp) string {
			if m := pattern.FindStringSubmatch(entry); m != nil {
				return html.UnescapeString(m[1])
			}
			return ""
		}
		all = append(all, sighting{
			Post:   trace.Post{Key: key, Link: first(linkInFile), Title: first(titleInFile)},
			reason: "damaged, and is set aside as state/" + damagedFolder + "/" + name,
		})
	}
	return all, err
}

// discardDamaged stages the removal of some of the files that were set aside.
func discardDamaged(store *atomstore.Store, change *atomstore.Change, chosen func(name string) bool) error {
	names, err := state.Folder(store, damagedFolder)
	for _, name := range names {
		if chosen(name) {
			err = errors.Join(err, change.SetState(damagedFolder+"/"+name, nil))
		}
	}
	return err
}

// noteLost stages a record, for why, of the posts whose files the faults say are missing.
func noteLost(w *atomstore.Writer, change *atomstore.Change, source atomstore.SourceKey, faults []error) error {
	if !errors.Is(errors.Join(faults...), fs.ErrNotExist) {
		return nil
	}
	rows, err := w.Index(source) // a writer's, which still has them
	if err != nil {
		return err
	}
	gone := trace.Gone{}
	for i := range rows {
		if _, err := w.Read(source, rows[i].Key); errors.Is(err, fs.ErrNotExist) {
			gone.Add("lost: something other than Vesper deleted its file", rows[i].Key, rows[i].Link())
		}
	}
	return gone.Save(w.Store, change, source)
}
