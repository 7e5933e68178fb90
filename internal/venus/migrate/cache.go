package migrate

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/format/charset"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
	"github.com/vesper-planet/vesper/internal/venus/venusxml"
)

// The folders of a Venus cache, beside its entry files.
const (
	sourcesDir   = "sources"
	blacklistDir = "blacklist"
	listsDir     = "lists"
)

// maxFileSize leaves room for the escapes in an entry of the largest size.
const maxFileSize = 4 * batch.MaxEntrySize

var errPlanet2 = errors.New("a database of Planet 2.0")

// list returns the names of a cache's entry files, sorted, and whether dir is a cache at all.
func list(dir string) (files []string, found bool, err error) {
	if files, err = fileNames(dir); err != nil {
		return nil, false, err
	}
	for _, name := range []string{sourcesDir, blacklistDir} {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.IsDir() {
			return files, true, nil
		}
	}
	// A few stray files, such as a README, make no cache.
	return files, slices.ContainsFunc(files[:min(len(files), 20)], func(name string) bool {
		root, _, err := readXML(filepath.Join(dir, name))
		return errors.Is(err, errPlanet2) || root.Is(xmlns.Atom, "entry")
	}), nil
}

// fileNames lists a folder that may not exist. Like Venus, it passes over dot files.
func fileNames(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, e := range entries {
		if (e.Type().IsRegular() || e.Type() == fs.ModeSymlink) && !strings.HasPrefix(e.Name(), ".") {
			names = append(names, e.Name())
		}
	}
	return names, err
}

// readXML returns a file's root element and its time.
func readXML(file string) (*xmltree.Node, time.Time, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, time.Time{}, errors.Unwrap(err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, time.Time{}, errors.Unwrap(err)
	}
	data := make([]byte, min(info.Size(), maxFileSize))
	switch _, err := io.ReadFull(f, data); {
	case err != nil:
		return nil, time.Time{}, err
	case isDatabase(data):
		return nil, time.Time{}, errPlanet2
	case info.Size() > maxFileSize:
		return nil, time.Time{}, fmt.Errorf("larger than the limit of %d MiB for one file", maxFileSize>>20)
	}
	root, err := xmltree.Parse(strings.TrimSpace(charset.Document(data, "")))
	return root, info.ModTime(), err
}

// isDatabase recognizes a Berkeley DB hash file, in either byte order.
func isDatabase(data []byte) bool {
	return len(data) >= 16 && (bytes.Equal(data[12:16], []byte{0x61, 0x15, 0x06, 0}) || bytes.Equal(data[12:16], []byte{0, 0x06, 0x15, 0x61}))
}

// readEntry returns the entry in a file, not yet sanitized, with the file's time as its place.
func readEntry(file string) (*atomstore.Entry, origin, error) {
	root, modified, err := readXML(file)
	if err != nil {
		return nil, origin{}, err
	}
	e, err := venusxml.Read(root)
	if err != nil {
		return nil, origin{}, err
	}
	if e.ID = clean.Line(e.ID); e.ID == "" {
		return nil, origin{}, errors.New("the entry has no id")
	}
	for _, t := range []*atomstore.Text{&e.Title, &e.Summary, &e.Content} {
		if t.Lang == "" {
			t.Lang = root.Attr(xmlns.XML, "lang")
		}
	}
	e.Place, e.Marks = modified.UTC(), atomstore.Imported
	e.Event, e.Record, e.Origin, e.Via = nil, "", "", nil
	return e, originOf(root.Child(xmlns.Atom, "source")), nil
}
