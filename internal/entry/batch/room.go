package batch

import (
	"fmt"
	"strings"

	"golang.org/x/net/html"
)

// The limits on one entry, in bytes. Pictures that are written into it as data: addresses have a
// limit of their own, since they cost far less to sanitize than markup, and can be left out.
const (
	MaxEntrySize = 8 << 20
	MaxPictures  = 16 << 20
)

// ErrTooLarge is the error for an entry past MaxEntrySize.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB for one entry", MaxEntrySize>>20)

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

const base64Mark = ";base64,"

// Attr counts an attribute's value and returns it, or "" if it holds a picture that does not fit.
func (r *Room) Attr(value string) string {
	switch {
	case !strings.Contains(value, base64Mark):
		r.Text += len(value)
	case r.Pictures+len(value) <= MaxPictures:
		r.Pictures += len(value)
	default:
		r.LeftOut++
		return ""
	}
	return value
}

// HTML counts a fragment, and returns it with an empty address for each picture that does not fit.
func (r *Room) HTML(fragment string) string {
	if !strings.Contains(fragment, base64Mark) {
		r.Text += len(fragment)
		return fragment
	}
	var shorter strings.Builder
	copied, at := 0, 0
	for z := html.NewTokenizer(strings.NewReader(fragment)); r.Err() == nil; {
		kind := z.Next()
		raw := fragment[at : at+len(z.Raw())]
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken || !strings.Contains(raw, base64Mark) {
			r.Text += len(raw)
		} else if tag, changed := r.tag(z.Token()); changed {
			shorter.WriteString(fragment[copied:at])
			shorter.WriteString(tag.String())
			copied = at + len(raw)
		}
		if at += len(raw); kind == html.ErrorToken {
			break
		}
	}
	if copied == 0 {
		return fragment
	}
	return shorter.String() + fragment[copied:]
}

func (r *Room) tag(t html.Token) (fitted html.Token, changed bool) {
	before := r.LeftOut
	r.Text += len(t.Data) + len("<>")
	for i, a := range t.Attr {
		r.Text += len(a.Key) + len(` =""`)
		t.Attr[i].Val = r.Attr(a.Val)
	}
	return t, r.LeftOut > before
}
