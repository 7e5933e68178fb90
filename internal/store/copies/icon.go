package copies

import (
	"cmp"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
)

// IconOf returns the id under which a source's icon and face are recorded, as the pictures of a post would be.
func IconOf(source atomstore.SourceKey) PostID { return PostID(string(source) + "/icon") }

// IconAddress returns the picture that stands for a feed. RSS has only an image, which is read as its logo.
func IconAddress(f *atomstore.Feed) string { return cmp.Or(f.Icon, f.Logo) }

// FaceAddress returns the web address that a face is, or "" for a file of the site.
func FaceAddress(face string) string {
	if strings.HasPrefix(face, "//") {
		face = "https:" + face
	}
	if !address.IsHTTP(face) {
		return ""
	}
	return face
}
