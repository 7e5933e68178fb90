// Package ini reads and edits the INI dialect of Python 2's ConfigParser, and
// the variant of it that Pluto uses.
//
// Start at [Parse]. It never fails: it keeps what it understands, with the
// place of every section and value, and lists the other lines. [File.Edit]
// changes single lines and leaves every other byte as it was.
package ini

import (
	"strconv"
	"strings"
)

// Pos is a place in a file. Lines count from 1; 0 stands for the whole file.
type Pos struct {
	File string
	Line int
}

func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// File is a parsed file.
type File struct {
	Name string
	// Pluto tells that a title stands before the first section, as in Pluto's
	// planet.ini. There, no line continues another.
	Pluto bool
	// Sections are in file order, and a repeated one appears each time. Values
	// above the first header are in a section with no name.
	Sections []Section
	// Unreadable are the lines that are no header, value or comment.
	Unreadable []Pos

	data  []byte
	lines []string
	roles []role
}

// Section is a header and the values below it.
type Section struct {
	Name   string
	Pos    Pos
	Values []Value
	// Mended says that the header has a slip in its brackets or its scheme.
	Mended bool
	// Bare says that the header is an address without any brackets, which ConfigParser takes for an option.
	Bare bool
	// Strays are lines that hold an address without brackets, where it need not be a source.
	// ConfigParser takes them for an option called "http".
	Strays []Line
}

// Value is one option, not yet interpolated.
type Value struct {
	Key   string // in lower case
	Pos   Pos
	Lines []Line // without the empty ones
}

// Line is one line of a value, without comment and surrounding white space.
type Line struct {
	Text string
	Pos  Pos
}

// Text returns the value's lines, joined by newlines.
func (v Value) Text() string {
	if len(v.Lines) == 1 {
		return v.Lines[0].Text
	}
	texts := make([]string, len(v.Lines))
	for i, line := range v.Lines {
		texts[i] = line.Text
	}
	return strings.Join(texts, "\n")
}

// LastLine returns the number of the line on which the value ends.
func (v Value) LastLine() int {
	if len(v.Lines) == 0 {
		return v.Pos.Line
	}
	return v.Lines[len(v.Lines)-1].Pos.Line
}

// LastLine returns the number of the line on which the last value ends.
func (s Section) LastLine() int {
	if len(s.Values) == 0 {
		return s.Pos.Line
	}
	return s.Values[len(s.Values)-1].LastLine()
}

// Get returns the section's last value for a key.
func (s Section) Get(key string) (Value, bool) {
	for i := len(s.Values) - 1; i >= 0; i-- {
		if s.Values[i].Key == key {
			return s.Values[i], true
		}
	}
	return Value{}, false
}

// PlutoFeedKeys are the keys under which a section of planet.ini gives its address.
var PlutoFeedKeys = []string{"feed", "feed_url", "xml_url"}

// Address returns the address that a section stands for: its name, or in a Pluto
// file its feed, which may be missing.
func (f *File) Address(s Section) string {
	if !f.Pluto || s.Name == "" {
		return s.Name
	}
	for _, key := range PlutoFeedKeys {
		if v, ok := s.Get(key); ok {
			return v.Text()
		}
	}
	return ""
}
