package config

import (
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/ini"
)

// document is several files merged: a section per name, a value per key.
type document struct {
	planet, defaults section
	others           []*section // sources, templates and filters, in file order
	byName           map[string]*section
	hide             []value // unlike other options, every one of them counts
}

type section struct {
	name      string // as last written, with credentials
	address   string // the name without them
	pos       Pos
	bracketed bool
	values    []value
	index     map[string]int // only once a scan of values would be slow
}

type value struct {
	ini.Value
	text     string
	refers   bool // it has %(key)s still to be replaced
	borrowed bool // interpolation has put a secret into it
}

func newValue(v ini.Value, interpolates bool) value {
	text := v.Text()
	return value{Value: v, text: text, refers: interpolates && strings.Contains(text, "%(")}
}

// literal makes a value that was never in a config file.
func literal(key, text string, pos Pos) value {
	v := ini.Value{Key: key, Pos: pos}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			v.Lines = append(v.Lines, ini.Line{Text: line, Pos: pos})
		}
	}
	return newValue(v, false)
}

// words splits a list on white space, and keeps each word's line.
func (v value) words() []ini.Line {
	var words []ini.Line
	for _, line := range v.Lines {
		for word := range strings.FieldsSeq(unquote(line.Text)) {
			words = append(words, ini.Line{Text: unquote(word), Pos: line.Pos})
		}
	}
	return words
}

// maxScan is the number of values up to which a scan beats a map.
const maxScan = 32

func (s *section) position(key string) int {
	if s.index == nil {
		return slices.IndexFunc(s.values, func(v value) bool { return v.Key == key })
	}
	if i, ok := s.index[key]; ok {
		return i
	}
	return -1
}

func (s *section) get(key string) (value, bool) {
	if i := s.position(key); i >= 0 {
		return s.values[i], true
	}
	return value{}, false
}

func (s *section) has(key string) bool { return s.position(key) >= 0 }

func (s *section) set(v value) {
	if i := s.position(v.Key); i >= 0 {
		s.values[i] = v
		return
	}
	s.values = append(s.values, v)
	if s.index != nil {
		s.index[v.Key] = len(s.values) - 1
	} else if len(s.values) > maxScan {
		s.index = map[string]int{}
		for i, v := range s.values {
			s.index[v.Key] = i
		}
	}
}

func isPlanet(name string) bool   { return strings.EqualFold(name, "Planet") }
func isDefaults(name string) bool { return strings.EqualFold(name, "DEFAULT") }

func (l *loader) merge(files []*ini.File) *document {
	doc := &document{byName: make(map[string]*section, len(files[0].Sections))}
	for _, file := range files {
		for _, pos := range file.Unreadable {
			l.fail(pos, "start a comment with #, and indent a line that continues a value",
				"expected [section] or key = value")
		}
		for _, block := range file.Sections {
			if block = l.withoutStrays(block); block.Mended {
				l.warn(block.Pos, "", "this line is mistyped, and is read as [%s]", block.Name)
			}
			if file.Pluto {
				block = l.fromPluto(file, block)
			}
			if block.Name == "" {
				if len(block.Values) > 0 {
					l.fail(block.Values[0].Pos, "put a [Planet] line above it", "option outside any section")
				}
				continue
			}
			s := l.sectionFor(doc, block)
			if s.bracketed = s.bracketed || !block.Bare; block.Bare {
				l.warn(block.Pos, "write the line as [address]", "address without its brackets is a source only if it was one before")
			}
			s.values = slices.Grow(s.values, len(block.Values))
			for _, v := range block.Values {
				value := newValue(l.mendGuard(block, v), !file.Pluto)
				if v.Key == "hide" && (s == &doc.planet || s == &doc.defaults) {
					doc.hide = append(doc.hide, value)
				}
				l.checkRepeat(s, block, value)
				s.set(value)
			}
		}
	}
	return doc
}

func (l *loader) sectionFor(doc *document, block ini.Section) *section {
	switch {
	case isPlanet(block.Name):
		doc.planet.address, doc.planet.pos = "Planet", block.Pos
		return &doc.planet
	case isDefaults(block.Name):
		return &doc.defaults
	}
	address := publicAddress(block.Name)
	s := doc.byName[address]
	if s == nil {
		s = &section{name: block.Name, address: address, pos: block.Pos}
		doc.byName[address] = s
		doc.others = append(doc.others, s)
	}
	if block.Name != address && block.Name != s.name {
		if s.name != address {
			l.warn(block.Pos, "to keep both, end one address with #2",
				"%s is also at %s with other credentials; the two are one source, and these are used", address, s.pos)
		}
		s.name = block.Name
	}
	return s
}

// withoutStrays warns of addresses that lack their brackets. In Venus, the name
// below such a line renames the source above it; here that source keeps its own.
func (l *loader) withoutStrays(block ini.Section) ini.Section {
	for _, stray := range block.Strays {
		l.strays = append(l.strays, publicAddress(stray.Text))
		l.warn(stray.Pos, "to subscribe to it, write the line as [address]", "address without its brackets is not a source")
	}
	if len(block.Strays) == 0 {
		return block
	}
	line := block.Strays[0].Pos.Line
	if i := slices.IndexFunc(block.Values, func(v ini.Value) bool { return v.Pos.Line > line }); i >= 0 {
		isName := func(v ini.Value) bool { return v.Key == "name" }
		if slices.ContainsFunc(block.Values[:i], isName) && slices.ContainsFunc(block.Values[i:], isName) {
			block.Values = block.Values[:i]
		}
	}
	return block
}

// interpolate replaces %(key)s in a value that is read for section s.
func (l *loader) interpolate(doc *document, s *section, v value) value {
	if !v.refers {
		return v
	}
	out := value{Value: ini.Value{Key: v.Key, Pos: v.Pos}}
	for _, line := range v.Lines {
		text, err := ini.Interpolate(line.Text, func(key string) (string, bool) {
			if key == "__name__" {
				return s.address, true
			}
			found, ok := doc.lookup(s, key)
			if !ok && !isSecret(v.Key) {
				l.warn(line.Pos, "", "%s: no option %q to put in place of %%(%s)s", v.Key, key, key)
			}
			out.borrowed = out.borrowed || ok && isSecret(key)
			return unquote(found.text), ok
		})
		if err != nil {
			l.fail(line.Pos, "", "%s: %v", v.Key, err)
		}
		out.Lines = append(out.Lines, literal(v.Key, text, line.Pos).Lines...)
	}
	out.text = out.Text()
	return out
}

// lookup finds a key in a section, else in [DEFAULT].
func (d *document) lookup(s *section, key string) (value, bool) {
	if v, ok := s.get(key); ok {
		return v, true
	}
	return d.defaults.get(key)
}

// planetValue gives an option of [Planet], interpolated; it is empty if unset.
func (l *loader) planetValue(doc *document, key string) value {
	v, _ := doc.lookup(&doc.planet, key)
	return l.interpolate(doc, &doc.planet, v)
}
