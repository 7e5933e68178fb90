// Package copies keeps the pictures that copy_images has fetched, below the store's state.
//
// A copy is named after its bytes, so it is stored once however many posts show it. Entries keep
// their own addresses, and one [Record] says which post has which copies. It holds no text or
// address of a post.
package copies

import (
	"bufio"
	"bytes"
	"cmp"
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
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// Names in the state.
const (
	folder     = "pictures"
	RecordFile = folder + "/record.json"
)

// A Record lists the pictures of every post that has been looked at. Its file is a JSON object
// with a first line for the progress and a line for each post, so that either can be read alone.
type Record struct {
	Progress Progress        `json:"progress"`
	Posts    map[PostID]Post `json:"posts"`

	// Damage is set if only some of the file's lines could be read.
	Damage error `json:"-"`
	// These are as they were when it was read.
	data  []byte
	files map[string]bool
}

// Progress lets a run with nothing to do end without reading the posts' lines or any index.
// While it is zero, the next run looks at every post.
type Progress struct {
	// Stamp is a digest of the sources and the store's entries, as they were last looked at.
	Stamp string    `json:"stamp,omitempty"`
	DueAt time.Time `json:"due_at,omitzero"`
}

// ReadProgress reads the record's first line.
func ReadProgress(store *atomstore.Store) (Progress, error) {
	file, err := os.Open(filepath.Join(store.Dir(), "state", RecordFile))
	if errors.Is(err, fs.ErrNotExist) {
		return Progress{}, nil
	} else if err != nil {
		return Progress{}, err
	}
	defer file.Close()
	var r Record
	line, _ := bufio.NewReader(file).ReadBytes('\n')
	if json.Unmarshal(append(line, "}}"...), &r) != nil {
		return Progress{}, nil // Read deals with damage.
	}
	return r.Progress, nil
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

// IsCopy reports whether a file is named after its bytes.
func IsCopy(name string, data []byte) bool {
	return name == FileName(data, strings.TrimPrefix(filepath.Ext(name), "."))
}

var fileName = regexp.MustCompile(`^[0-9a-f]{32}\.[a-z]{3,4}$`)

// Read returns the record, in which a picture whose file is lost has not been copied. Of a damaged
// record it keeps the lines that can be read, since their hosts may be gone.
func Read(store *atomstore.Store) (*Record, error) {
	data, err := state.File(store, RecordFile)
	if err != nil {
		return nil, err
	}
	r := &Record{Posts: map[PostID]Post{}, data: data, files: map[string]bool{}}
	if err := json.Unmarshal(data, r); data != nil && (err != nil || r.Posts == nil) {
		r.Progress, r.Posts = Progress{}, ParsePosts(data)
		r.Damage = &state.DamageError{Name: RecordFile, Err: cmp.Or(err, errors.New("it lists no posts"))}
	}
	names, err := state.Folder(store, folder)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if fileName.MatchString(name) {
			r.files[name] = true
		}
	}
	for _, post := range r.Posts {
		for i, p := range post.Pictures {
			if p.File != "" && !r.files[p.File] {
				post.Pictures[i], r.Progress = Picture{Address: p.Address}, Progress{}
			}
		}
	}
	return r, nil
}

// ParsePosts returns the posts of those lines that can be read.
func ParsePosts(data []byte) map[PostID]Post {
	posts := map[PostID]Post{}
	for line := range bytes.Lines(data) {
		if id, post, ok := parseLine(line); ok {
			posts[id] = post
		}
	}
	return posts
}

func parseLine(line []byte) (id PostID, post Post, ok bool) {
	name, value, _ := bytes.Cut(bytes.TrimRight(line, ",\r\n"), []byte(":"))
	ok = json.Unmarshal(name, &id) == nil && json.Unmarshal(value, &post) == nil
	return id, post, ok
}

// Encode returns the record's file.
func (r *Record) Encode() ([]byte, error) {
	progress, err := json.Marshal(r.Progress)
	if err != nil {
		return nil, err
	}
	data, comma := fmt.Appendf(nil, `{"progress":%s,"posts":{`, progress), ""
	for _, id := range slices.Sorted(maps.Keys(r.Posts)) {
		post, err := json.Marshal(r.Posts[id])
		if err != nil {
			return nil, err
		}
		data, comma = fmt.Appendf(data, "%s\n%q:%s", comma, id, post), ","
	}
	return append(data, "\n}}\n"...), nil
}

// Open returns the bytes of a copy.
func Open(store *atomstore.Store, file string) ([]byte, error) {
	data, err := state.File(store, folder+"/"+file)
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
		if err := state.SetFile(change, folder+"/"+name, data); err != nil {
			return err
		}
	}
	data, err := r.Encode()
	if err != nil || bytes.Equal(r.data, data) {
		return err
	}
	return state.SetFile(change, RecordFile, data)
}

func addKept(kept map[PostID]bool, w *atomstore.Writer, source atomstore.SourceKey) error {
	binned, err := ledger.BinFiles(w.Store, source)
	if err != nil {
		return err
	}
	for key := range binned {
		kept[IDOf(source, key)] = true
	}
	if !w.Has(source) { // asking for its index would make one
		return nil
	}
	kept[IconOf(source)] = true
	rows, err := index.Of(w).Rows(source)
	for i := range rows {
		kept[IDOf(source, rows[i].Key)] = true
	}
	return err
}

// Sweep removes the copies of the posts that have left the store for good, and rewrites a damaged record.
func Sweep(w *atomstore.Writer) error {
	r, err := Read(w.Store)
	if err != nil || r.data == nil && len(r.files) == 0 {
		return err
	}
	change := w.Change("")
	if err := r.Stage(w, change, nil); err != nil {
		return err
	}
	return w.Commit(change)
}

// Damaged returns the copies whose bytes are not those that they were named after, as paths in the state.
func Damaged(store *atomstore.Store) (damaged []string, err error) {
	names, err := state.Folder(store, folder)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if !fileName.MatchString(name) {
			continue
		}
		data, err := Open(store, name)
		if err != nil {
			return nil, err
		}
		if !IsCopy(name, data) {
			damaged = append(damaged, folder+"/"+name)
		}
	}
	return damaged, nil
}
