package copies

import (
	"cmp"

	"github.com/vesper-planet/vesper/atomstore"
)

// IconOf returns the id under which a source's icon is recorded, as the one picture of a post would be.
func IconOf(source atomstore.SourceKey) PostID { return PostID(string(source) + "/icon") }

// IconAddress returns the picture that stands for a feed. RSS has only an image, which is read as its logo.
func IconAddress(f *atomstore.Feed) string { return cmp.Or(f.Icon, f.Logo) }
