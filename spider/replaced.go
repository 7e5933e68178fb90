package spider

import (
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/sanitize"
)

// These bound what is kept, beside its first version, of a post whose feed gives it a new text each time.
const (
	maxReplaced     = 8
	maxReplacedSize = 1 << 20
)

// keepReplaced has a sanitized entry hold on to a stored text of which it has little. That it is an
// edit of that post is only a guess, and a hacked blog's spam looks just the same.
func (in *ingest) keepReplaced(it *item) {
	old := in.readStored(it)
	if old == nil || !in.kind.LooseIDs {
		return
	}
	it.Replaced = old.Replaced
	was, is := old.Body().HTML, it.Body().HTML
	if was == is || !match.Replaces(sanitize.Text(is), sanitize.Text(was)) {
		return
	}
	it.Replaced = withVersion(old.Replaced, atomstore.Version{Title: old.Title, Summary: old.Summary, Content: old.Content, Until: in.now})
}

func withVersion(versions []atomstore.Version, v atomstore.Version) []atomstore.Version {
	versions = append(slices.Clone(versions), v)
	for len(versions[1:]) > maxReplaced || sizeOf(versions[1:]) > maxReplacedSize {
		versions = slices.Delete(versions, 1, 2)
	}
	return versions
}

func sizeOf(versions []atomstore.Version) (size int) {
	for _, v := range versions {
		size += len(v.Title.HTML) + len(v.Summary.HTML) + len(v.Content.HTML)
	}
	return size
}
