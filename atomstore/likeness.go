package atomstore

import (
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/internal/address"
)

// A Likeness holds hashes by which to recognize one post in two entries. Each is zero if the
// entry has nothing to hash. They are not stable between versions.
//
// Deprecated: The index is for spider and splice. Use [Store.Entries].
type Likeness struct {
	ID, Link, Title uint64
}

// LikenessOf returns the likeness of an entry with the given id, link and plain title.
// An id counts only if it is a URI: others, such as "1", say nothing outside their feed.
//
// Deprecated: The index is for spider and splice. Use [Store.Entries].
func LikenessOf(id, link, title string) Likeness {
	hash := func(s string) uint64 {
		if s == "" {
			return 0
		}
		return xxh3.HashString(s)
	}
	if !address.IsURI(id) {
		id = ""
	}
	return Likeness{hash(address.Canonical(id)), hash(address.Canonical(link)), hash(strings.ToLower(title))}
}
