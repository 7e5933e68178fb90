// Package copies keeps the pictures that copy_images has fetched, below the store's state.
//
// A copy is named after its bytes, so it is stored once however many posts show it. Entries keep
// their own addresses, and one [Record] says which post has which copies. It holds no text or
// address of a post.
package copies

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// RecordFile is the name of the Record in the state, and folder that of the copies.
const (
	RecordFile = "pictures.json"
	folder     = "pictures"
)

// A Record lists the pictures of every post that has been looked at.
type Record struct {
	Posts map[atomstore.SourceKey]map[atomstore.EntryKey]Post `json:"posts"`

	files map[string]bool // those that the folder held when it was read
}

// A Post is one revision of an entry.
type Post struct {
	Revision uint64    `json:"revision,string"`
	Pictures []Picture `json:"pictures,omitempty"`
}

// Copied returns the pictures that have a file.
func (p Post) Copied() (copied []Picture) {
	for _, picture := range p.Pictures {
		if picture.File != "" {
			copied = append(copied, picture)
		}
	}
	return copied
}

// A Picture has a File if it has been copied, an Error if that has failed, and else neither.
type Picture struct {
	Address Address `json:"address"`
	File    string  `json:"file,omitempty"`
	Width   int     `json:"width,omitempty"`
	Height  int     `json:"height,omitempty"`

	Error    string `json:"error,omitempty"`
	Failures int    `json:"failures,omitempty"`
	// RetryAt is zero after a failure that is final.
	RetryAt time.Time `json:"retry_at,omitzero"`
}

// An Address is the hash of a picture's address.
type Address = atomstore.EntryKey

// AddressOf hashes an address.
func AddressOf(address string) Address { return atomstore.KeyOfEntry(address) }

// FileName returns the name of a copy.
func FileName(data []byte, extension string) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x.%s", sum[:16], extension)
}

var fileName = regexp.MustCompile(`^[0-9a-f]{32}\.[a-z]{3,4}$`)

// Read returns the record, in which a picture whose file is lost has not been copied.
// The result is never nil. The error may be a *state.DamageError.
func Read(store *atomstore.Store) (*Record, error) {
	r, err := state.Read[Record](store, RecordFile)
	if r.Posts == nil {
		r.Posts = map[atomstore.SourceKey]map[atomstore.EntryKey]Post{}
	}
	if err != nil {
		return r, err
	}
	files, err := os.ReadDir(filepath.Join(store.Dir(), "state", folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return r, err
	}
	r.files = make(map[string]bool, len(files))
	for _, f := range files {
		if fileName.MatchString(f.Name()) {
			r.files[f.Name()] = true
		}
	}
	for _, posts := range r.Posts {
		for _, post := range posts {
			for i, p := range post.Pictures {
				if p.File != "" && !r.files[p.File] {
					post.Pictures[i] = Picture{Address: p.Address}
				}
			}
		}
	}
	return r, nil
}

// Open returns the bytes of a copy.
func Open(store *atomstore.Store, file string) ([]byte, error) {
	data, err := store.State(folder + "/" + file)
	if data == nil && err == nil {
		err = fmt.Errorf("state/%s/%s: %w", folder, file, fs.ErrNotExist)
	}
	return data, err
}

// Set replaces what is known of a post.
func (r *Record) Set(source atomstore.SourceKey, key atomstore.EntryKey, post Post) {
	if r.Posts[source] == nil {
		r.Posts[source] = map[atomstore.EntryKey]Post{}
	}
	r.Posts[source][key] = post
}

// Stage writes a record that was read under the same lock, with the new copies by name. It forgets
// the posts that are neither stored nor in the bin, and removes the copies that no other post has.
func (r *Record) Stage(w *atomstore.Writer, change *atomstore.Change, added map[string][]byte) error {
	used := map[string]bool{}
	for source, posts := range r.Posts {
		kept, err := keptPosts(w, source)
		if err != nil {
			return err
		}
		maps.DeleteFunc(posts, func(key atomstore.EntryKey, _ Post) bool { return !kept[key] })
		if len(posts) == 0 {
			delete(r.Posts, source)
		}
		for _, post := range posts {
			for _, p := range post.Pictures {
				used[p.File] = true
			}
		}
	}
	writes := map[string][]byte{} // nil for a removal
	for name := range r.files {
		if !used[name] {
			writes[name] = nil
		}
	}
	for name, data := range added {
		if used[name] && !r.files[name] {
			writes[name] = data
		}
	}
	for name, data := range writes {
		if err := change.SetState(folder+"/"+name, data); err != nil {
			return err
		}
	}
	return state.Update(w.Store, change, RecordFile, r)
}

func keptPosts(w *atomstore.Writer, source atomstore.SourceKey) (map[atomstore.EntryKey]bool, error) {
	rows, err := w.Index(source)
	kept := make(map[atomstore.EntryKey]bool, len(rows))
	for i := range rows {
		kept[rows[i].Key] = true
	}
	return kept, err
}

// Sweep removes the copies of the posts that have left the store for good.
func Sweep(w *atomstore.Writer) error {
	r, err := Read(w.Store)
	if err != nil || len(r.Posts)+len(r.files) == 0 {
		return err
	}
	change := w.Change("")
	if err := r.Stage(w, change, nil); err != nil {
		return err
	}
	return w.Commit(change)
}
