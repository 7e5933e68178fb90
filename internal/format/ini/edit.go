package ini

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/vesper-planet/vesper/internal/format/charset"
)

const bom = "\ufeff"

// wideEncodings are those in which ASCII cannot be spliced in byte for byte.
var wideEncodings = []encoding.Encoding{
	unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM),
	utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM),
}

// Editor collects changes to a file. Line numbers are always those of the file
// as it was parsed.
type Editor struct {
	file     *File
	wide     encoding.Encoding // nil if raw holds the file's own bytes
	unicode  bool
	mark     string
	raw      []string // the lines, with their endings
	deleted  map[int]bool
	inserted map[int][]string
	err      error
}

// Edit starts a change.
func (f *File) Edit() *Editor {
	e := &Editor{file: f, deleted: map[int]bool{}, inserted: map[int][]string{}}
	text, read := string(f.data), strings.Join(f.lines, "")
	if bytes.IndexByte(f.data, 0) >= 0 {
		for _, wide := range wideEncodings {
			if decoded, err := wide.NewDecoder().Bytes(f.data); err == nil && charset.Text(decoded) == read {
				e.wide, text = wide, string(decoded)
				break
			}
		}
	}
	e.unicode = utf8.ValidString(text)
	body := strings.TrimLeft(text, bom)
	e.mark, e.raw = text[:len(text)-len(body)], splitLines(body)
	// Splicing bytes into wide text that is damaged, or encoding it anew, would spoil it.
	damaged := bytes.IndexByte(f.data, 0) >= 0 && (e.wide == nil || strings.ContainsRune(text, utf8.RuneError))
	if damaged || len(e.raw) != len(f.lines) {
		e.err = fmt.Errorf("%s: cannot edit a file in this encoding; save it as UTF-8", f.Name)
	}
	return e
}

// Holds tells whether the file's encoding can take a text. The name of an 8-bit
// encoding is only ever a guess, so such a file takes nothing but ASCII.
func (e *Editor) Holds(text string) bool {
	if e.unicode {
		return utf8.ValidString(text)
	}
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// Len returns the number of lines.
func (e *Editor) Len() int { return len(e.file.lines) }

// IsEmpty tells whether a line holds only white space, or lies outside the file.
func (e *Editor) IsEmpty(line int) bool {
	return line < 1 || line > e.Len() || strings.TrimSpace(e.file.lines[line-1]) == ""
}

// Indentation returns the white space with which a line starts.
func (e *Editor) Indentation(line int) string {
	if e.IsEmpty(line) {
		return ""
	}
	return indentation(e.file.lines[line-1])
}

// InsertAfter adds lines, given without endings, below a line.
func (e *Editor) InsertAfter(line int, texts ...string) {
	for _, text := range texts {
		e.check(text)
	}
	e.inserted[line] = append(e.inserted[line], texts...)
}

func (e *Editor) check(text string) {
	if strings.ContainsAny(text, "\r\n\x00") || !e.Holds(text) {
		e.err = fmt.Errorf("%s: the new text is not one line in the file's encoding", e.file.Name)
	}
}

// AppendFrom adds a section of another file at the end, with the comments inside it.
func (e *Editor) AppendFrom(f *File, s Section) {
	lines := f.lines
	// Bytes in an 8-bit encoding can go as they are, unless this file has UTF-8 in it.
	if from := f.Edit(); !from.unicode && (!e.unicode || !bytes.ContainsFunc(e.file.data, func(r rune) bool { return r >= utf8.RuneSelf })) {
		lines = from.raw
	} else {
		e.check(strings.NewReplacer("\r", "", "\n", "").Replace(strings.Join(lines[s.Pos.Line-1:s.LastLine()], "")))
	}
	for i, line := range lines[s.Pos.Line-1 : s.LastLine()] {
		if line = strings.TrimRight(line, "\r\n"); i == 0 && bareAddress.MatchString(strings.TrimSpace(line)) {
			line = "[" + strings.TrimSpace(line) + "]" // it was a header only by its place
		}
		e.inserted[e.Len()] = append(e.inserted[e.Len()], line)
	}
}

// Delete removes a line.
func (e *Editor) Delete(line int) { e.deleted[line] = true }

// Rename gives a section another name, and keeps what else is on its line.
func (e *Editor) Rename(s Section, name string) {
	if e.check(name); e.err == nil {
		raw := &e.raw[s.Pos.Line-1]
		old, _ := readHeader(strings.TrimSpace(*raw))
		*raw = strings.Replace(*raw, cmp.Or(old, s.Name), name, 1)
	}
}

// DeleteValue removes an option, but no comment line inside it.
func (e *Editor) DeleteValue(v Value) {
	e.Delete(v.Pos.Line)
	for _, line := range v.Lines {
		e.Delete(line.Pos.Line)
	}
}

// DeleteWord removes the first occurrence of a word from a line of a value.
func (e *Editor) DeleteWord(line int, word string) {
	if e.err != nil {
		return
	}
	raw := e.raw[line-1]
	start := 0
	if e.file.roles[line-1] == option {
		start = strings.IndexAny(raw, "=:") + 1
	}
	for i := start; i < len(raw); i++ {
		after, found := strings.CutPrefix(raw[i:], word)
		if !found || i > start && !isBlank(raw[i-1]) || after != "" && after[0] > ' ' {
			continue
		}
		before := raw[:i]
		if next := strings.TrimLeft(after, " \t"); next == "" || strings.IndexByte("\r\n;", next[0]) >= 0 {
			before = strings.TrimRight(before, " \t")
		} else {
			after = next
		}
		e.raw[line-1] = before + after
		return
	}
	e.err = fmt.Errorf("%s: cannot take %q out of this line; edit it by hand", Pos{e.file.Name, line}, word)
}

// Bytes returns the changed file, in its own encoding and line endings. It fails
// if a line that stays would be read as another kind of line.
func (e *Editor) Bytes() ([]byte, error) {
	if e.err != nil {
		return nil, e.err
	}
	lines, origins := e.result()
	data := []byte(e.mark + strings.Join(lines, ""))
	if e.wide != nil {
		var err error
		if data, err = e.wide.NewEncoder().Bytes(data); err != nil {
			return nil, fmt.Errorf("%s: %w", e.file.Name, err)
		}
	}
	after := Parse(e.file.Name, data)
	if len(after.roles) != len(lines) || after.Pluto != e.file.Pluto {
		return nil, fmt.Errorf("%s: the change would alter how the file is read; edit it by hand", e.file.Name)
	}
	for i, origin := range origins {
		if origin > 0 && after.roles[i] != e.file.roles[origin-1] {
			return nil, fmt.Errorf("%s: the change would alter the meaning of this line; check its indentation", Pos{e.file.Name, origin})
		}
	}
	return data, nil
}

// result returns the new lines, and for each its old number, or 0.
func (e *Editor) result() (lines []string, origins []int) {
	ending := "\n"
	if len(e.raw) > 0 && lineEnding(e.raw[0]) != "" {
		ending = lineEnding(e.raw[0])
	}
	add := func(text string, origin int) {
		if last := len(lines) - 1; last >= 0 && lineEnding(lines[last]) == "" {
			lines[last] += ending
		}
		lines, origins = append(lines, text), append(origins, origin)
	}
	for n := 0; n <= len(e.raw); n++ {
		if n > 0 && !e.deleted[n] {
			add(e.raw[n-1], n)
		}
		for _, text := range e.inserted[n] {
			add(text+ending, 0)
		}
	}
	return lines, origins
}

func lineEnding(line string) string { return line[len(strings.TrimRight(line, "\r\n")):] }
