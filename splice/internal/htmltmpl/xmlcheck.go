package htmltmpl

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"
)

// check reports where the template's own markup makes the output ill-formed.
func (x *xmlWriter) check() error {
	d := xml.NewDecoder(bytes.NewReader(x.buf))
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // it is UTF-8 regardless
	d.Entity = map[string]string{}
	for _, name := range x.entities {
		d.Entity[name] = ""
	}
	err := wellFormed(d)
	if err == nil {
		return nil
	}
	var syntax *xml.SyntaxError
	if errors.As(err, &syntax) {
		err = errors.New(syntax.Msg) // its line is one of the output
	}
	offset := max(0, int(d.InputOffset())-1)
	m := x.marks[sort.Search(len(x.marks), func(i int) bool { return x.marks[i].offset > offset })-1]
	if m.isText {
		m.at = m.at.after(string(x.buf[m.offset:offset]))
	}
	return m.at.errorf("the output is not well-formed XML: %w", err)
}

// wellFormed reads a document, adding the rules that encoding/xml leaves out.
func wellFormed(d *xml.Decoder) error {
	depth, roots := 0, 0
	for first := true; ; first = false {
		token, err := d.Token()
		switch {
		case errors.Is(err, io.EOF) && roots == 0:
			return errors.New("there is no root element")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth++; depth == 1 {
				roots++
			}
			if roots > 1 {
				return fmt.Errorf("<%s> is a second root element", token.Name.Local)
			}
			for i, attr := range token.Attr {
				if slices.ContainsFunc(token.Attr[:i], func(a xml.Attr) bool { return a.Name == attr.Name }) {
					return fmt.Errorf("<%s> has the attribute %s twice", token.Name.Local, attr.Name.Local)
				}
			}
		case xml.EndElement:
			depth--
		case xml.CharData:
			if depth == 0 && len(bytes.Trim(token, space)) > 0 {
				return errors.New("there is text outside the root element")
			}
		case xml.ProcInst:
			if token.Target == "xml" && !first {
				return errors.New("the XML declaration is not at the start")
			}
		}
	}
}
