// Package copies keeps the pictures that copy_images has fetched, below the store's state.
//
// A copy is named after its bytes, so it is stored once however many posts show it. Entries keep
// their own addresses, and one [Record] says which post has which copies. It holds no text or
// address of a post.
package copies

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// RecordFile is the name of the Record in the state, and folder that of the copies.
const (
	RecordFile = "pictures.json"
	folder     = "pictures"
)

// A Record lists the pictures of every post that has been looked at. Its file is a JSON object
// with a line for each post, so that a [Finder] need not decode the rest.
type Record struct {
	Posts map[PostID]Post

	files map[string]bool // those that the folder held when it was read
}

// A PostID is the keys of a source and of its entry.
type PostID string

// IDOf returns a post's id.
func IDOf(source atomstore.SourceKey, key atomstore.EntryKey) PostID {
	return PostID(string(source) + "/" + key.String())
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
	posts, err := state.Read[map[PostID]Post](store, RecordFile)
	r := &Record{Posts: *posts, files: map[string]bool{}}
	if r.Posts == nil {
		r.Posts = map[PostID]Post{}
	}
	if err != nil {
		return r, err
	}
	files, err := os.ReadDir(filepath.Join(store.Dir(), "state", folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return r, err
	}
	for _, f := range files {
		if fileName.MatchString(f.Name()) {
			r.files[f.Name()] = true
		}
	}
	for _, post := range r.Posts {
		for i, p := range post.Pictures {
			if p.File != "" && !r.files[p.File] {
				post.Pictures[i] = Picture{Address: p.Address}
			}
		}
	}
	return r, nil
}

func (r *Record) encode() ([]byte, error) {
	data, comma := []byte("{"), ""
	for _, id := range slices.Sorted(maps.Keys(r.Posts)) {
		post, err := json.Marshal(r.Posts[id])
		if err != nil {
			return nil, err
		}
		data, comma = fmt.Appendf(data, "%s\n%q:%s", comma, id, post), ","
	}
	return append(data, "\n}\n"...), nil
}

// Open returns the bytes of a copy.
func Open(store *atomstore.Store, file string) ([]byte, error) {
	data, err := store.State(folder + "/" + file)
	if data == nil && err == nil {
		err = fmt.Errorf("state/%s/%s: %w", folder, file, fs.ErrNotExist)
	}
	return data, err
}

// Stage writes a record that was read under the same lock, with the new copies by name. It forgets
// the posts that are neither stored nor in the bin, and removes the copies that no other post has.
func (r *Record) Stage(w *atomstore.Writer, change *atomstore.Change, added map[string][]byte) error {
	kept, used := map[PostID]bool{}, map[string]bool{}
	looked := map[string]bool{}
	for id, post := range r.Posts {
		if source, _, _ := strings.Cut(string(id), "/"); !looked[source] {
			looked[source] = true
			if err := addKept(kept, w, atomstore.SourceKey(source)); err != nil {
				return err
			}
		}
		if !kept[id] {
			delete(r.Posts, id)
			continue
		}
		for _, p := range post.Pictures {
			used[p.File] = true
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
	data, err := r.encode()
	if old, _ := w.State(RecordFile); err != nil || bytes.Equal(old, data) {
		return err
	}
	return change.SetState(RecordFile, data)
}

func addKept(kept map[PostID]bool, w *atomstore.Writer, source atomstore.SourceKey) error {
	rows, err := w.Index(source)
	for i := range rows {
		kept[IDOf(source, rows[i].Key)] = true
	}
	return err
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
