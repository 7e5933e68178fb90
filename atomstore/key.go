package atomstore

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"path"
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
)

// A SourceKey names a source's folder. It is safe in any file name or URL.
type SourceKey string

// KeyOfSource returns the key of the source with the given configured address: its host or
// file name, for people, and a hash of the whole address.
func KeyOfSource(source string) SourceKey {
	label := address.Site(source)
	if label == "" {
		label, _, _ = strings.Cut(path.Base(strings.ReplaceAll(source, `\`, "/")), "?")
	}
	words := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	label = strings.Join(words, "-")
	label = strings.TrimRight(label[:min(len(label), 40)], "-")
	sum := sha256.Sum256([]byte(source))
	return SourceKey(strings.TrimLeft(label+"-"+hex.EncodeToString(sum[:8]), "-"))
}

func (k SourceKey) folder() string           { return entriesDir + "/" + string(k) }
func (k SourceKey) file(key EntryKey) string { return k.folder() + "/" + key.String() + ".atom" }
func (k SourceKey) index() string            { return indexDir + "/" + string(k) }

// An EntryKey names an entry's file within its source's folder.
type EntryKey uint64

// KeyOfEntry returns the key of the entry with the given ID.
func KeyOfEntry(id string) EntryKey {
	sum := sha256.Sum256([]byte(id))
	return EntryKey(binary.BigEndian.Uint64(sum[:]))
}

// String returns the key as 16 hexadecimal digits.
func (k EntryKey) String() string {
	return hex.EncodeToString(binary.BigEndian.AppendUint64(make([]byte, 0, 8), uint64(k)))
}

// MarshalText implements [encoding.TextMarshaler].
func (k EntryKey) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (k *EntryKey) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 16, 64)
	*k = EntryKey(n)
	return err
}

// keyOfFile returns the key in the name of an entry's file.
func keyOfFile(name string) (key EntryKey, ok bool) {
	digits, ok := strings.CutSuffix(name, ".atom")
	ok = ok && len(digits) == 16 && strings.ToLower(digits) == digits && key.UnmarshalText([]byte(digits)) == nil
	return key, ok
}
