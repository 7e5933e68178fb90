package charset

import (
	"cmp"

	"golang.org/x/text/encoding"
)

// An Override is the name of an encoding that the operator has given. It counts for more than
// every label, but not than a byte order mark. The empty Override leaves the choice to the labels.
type Override string

// Known reports whether o names an encoding.
func (o Override) Known() bool { return o.encoding() != nil }

func (o Override) encoding() encoding.Encoding { return named(string(o)) }

// Document is like the function [Document].
func (o Override) Document(data []byte, contentType string) string {
	return o.decode(data, contentType, Document)
}

// HTML is like the function [HTML].
func (o Override) HTML(data []byte, contentType string) string {
	return o.decode(data, contentType, HTML)
}

func (o Override) decode(data []byte, contentType string, byLabels func([]byte, string) string) string {
	if !o.Known() {
		return byLabels(data, contentType)
	}
	return mapControls(decodeAs(data, cmp.Or(marked(data), o.encoding())))
}
