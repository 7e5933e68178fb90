// Package foreign reads in place a folder of Atom files that Vesper does not own, such as an
// AtomPub server's. It never writes there, and trusts nothing that it reads.
package foreign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// A Source is a folder and how to read it.
type Source struct {
	Address, Name string
	// Link is the base of relative addresses in files that have no xml:base.
	Link string
	Path string
	// Filter, if set, returns the entry to show, or nil for none.
	Filter func(context.Context, *atomstore.Entry) (*atomstore.Entry, error)
}

// A Folder is what a source held when it was read. Nothing in it may be modified.
type Folder struct {
	Rows     []index.Row // newest first
	Entries  map[atomstore.EntryKey]*atomstore.Entry
	Problems []string
	// Codes are as in state.Source.
	Codes []problem.Problem
	Held  []state.Held
}

// A Reader remembers what it has read, and reads again only the files that have changed.
// It is safe for concurrent use, and serves one set of options.
type Reader struct {
	EmbedHosts []string

	mu    sync.Mutex
	files map[string]map[string]*file // by source and path
}

// A file is one reading of one file.
type file struct {
	size     int64
	modified time.Time
	// settled says that the file was old when it was read, so that a later write shows in its time.
	settled bool

	entry *atomstore.Entry // nil if the file holds none to show
	row   index.Row
	err   error
}

// timeResolution is that of the coarsest file systems.
const timeResolution = 2 * time.Second

// Read reads a folder and those below it. Entries dated after now wait until then.
func (r *Reader) Read(ctx context.Context, s Source, now time.Time) (*Folder, error) {
	root, err := os.OpenRoot(s.Path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the folder: %w", cause(err))
	}
	defer root.Close()
	r.mu.Lock()
	before := r.files[s.Address]
	r.mu.Unlock()

	folder := &Folder{Entries: map[atomstore.EntryKey]*atomstore.Entry{}}
	files, latest := map[string]*file{}, map[atomstore.EntryKey]*file{}
	err = fs.WalkDir(root.FS(), ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("cannot read the folder %s: %w", name, cause(err))
		case name != "." && strings.HasPrefix(d.Name(), ".") && d.IsDir():
			return fs.SkipDir
		case d.IsDir() || !mayBeAtom(d.Name()):
			return nil
		}
		f := r.file(ctx, root, name, &s, before[name])
		if files[name] = f; f.err != nil {
			folder.Problems = append(folder.Problems, folder.say(problem.Plain(name).Because(problem.Of(f.err)).Map(clean.Line)))
		}
		switch {
		case f.entry == nil:
		case f.entry.Place.After(now):
			folder.Held = append(folder.Held, state.Held{ID: f.entry.ID, Title: f.row.Headline(), Link: f.row.Link(), Reason: folder.say(problem.New("future", "dated in the future"))})
		case latest[f.row.Key] == nil || f.entry.Updated.After(latest[f.row.Key].entry.Updated):
			latest[f.row.Key] = f
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	for key, f := range latest {
		folder.Rows, folder.Entries[key] = append(folder.Rows, f.row), f.entry
	}
	slices.SortFunc(folder.Rows, func(a, b index.Row) int { return index.NewestFirst(&a, &b) })

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.files == nil {
		r.files = map[string]map[string]*file{}
	}
	r.files[s.Address] = files
	return folder, nil
}

func mayBeAtom(name string) bool {
	return !strings.HasPrefix(name, ".") && slices.Contains([]string{"", ".atom", ".xml", ".entry"}, strings.ToLower(path.Ext(name)))
}

// file returns last if the file has not changed since, and otherwise reads it.
func (r *Reader) file(ctx context.Context, root *os.Root, name string, s *Source, last *file) *file {
	info, err := root.Stat(name) // refuses a link that leads out of the folder
	switch {
	case err != nil:
		return &file{err: cause(err)}
	case !info.Mode().IsRegular():
		return &file{}
	case last != nil && last.settled && last.size == info.Size() && last.modified.Equal(info.ModTime()):
		return last
	}
	f := &file{size: info.Size(), modified: info.ModTime(), settled: time.Since(info.ModTime()) > timeResolution}
	if f.entry, f.err = r.entry(ctx, root, name, info.Size(), s); f.entry != nil {
		f.row = index.NewRow(f.entry, atomstore.Marshal(f.entry))
	} else if f.err != nil {
		f.settled = false // the cause may be a filter or a permission
	}
	return f
}

// cause drops the path from an error: it would be published, and says where the planet lives.
func cause(err error) error {
	pe, _ := errors.AsType[*fs.PathError](err)
	if pe == nil {
		return err
	}
	return cmp.Or(pe.Err, err)
}

func (f *Folder) say(p problem.Problem) string {
	f.Codes = append(f.Codes, p)
	return p.Error()
}
