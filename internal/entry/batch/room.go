package batch

import (
	"strings"

	"github.com/vesper-planet/vesper/internal/problem"
)

// The limits on one entry, in bytes. Pictures that are written into it as data: addresses have a
// limit of their own, since they cost far less to sanitize than markup, and can be left out.
const (
	MaxEntrySize = 8 << 20
	MaxPictures  = 16 << 20
)

// ErrTooLarge is the error for an entry past MaxEntrySize.
var ErrTooLarge = problem.Errorf("large_entry", "larger than the limit of %d MiB for one entry", MaxEntrySize>>20)

// A Room counts the parts of one entry against the limits. The zero value is empty.
type Room struct {
	// Text and Pictures are the bytes counted so far.
	Text, Pictures int
	// LeftOut is the number of pictures that did not fit.
	LeftOut int
}

// Err returns ErrTooLarge if the entry's text is past the limit.
func (r *Room) Err() error {
	if r.Text > MaxEntrySize {
		return ErrTooLarge
	}
	return nil
}

// Fit counts a fragment or an attribute's value, and returns it with an empty address for each
// picture that does not fit. It parses no HTML, which would take several copies of such a picture.
func (r *Room) Fit(s string) string {
	var kept strings.Builder
	copied := 0
	for at := 0; at < len(s); {
		before, picture := cutPicture(s[at:])
		r.Text += len(before)
		at += len(before) + len(picture)
		if r.Pictures+len(picture) <= MaxPictures {
			r.Pictures += len(picture)
			continue
		}
		r.LeftOut++
		kept.WriteString(s[copied : at-len(picture)])
		copied = at
	}
	if copied == 0 {
		return s
	}
	return kept.String() + s[copied:]
}

// cutPicture returns the first data: address in base64, which may be broken into lines, and the text before it.
func cutPicture(s string) (before, picture string) {
	const ends = `"'<>)`
	mark := strings.Index(s, ";base64,")
	if mark < 0 {
		return s, ""
	}
	start := strings.LastIndexAny(s[:mark], ends+"( ") + 1
	length := strings.IndexAny(s[start:], ends)
	if length < 0 {
		return s[:start], s[start:]
	}
	return s[:start], s[start : start+length]
}
