package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/vesper-planet/vesper/internal/format/ini"
)

// Subscription is a source to add. Only the address is needed.
type Subscription struct {
	Address, Name, Link string
	Kind                Kind
}

// AddSource appends a source to a config file. It refuses an address that is
// there already, with [ErrDuplicate], and text that would not be read back as given.
func AddSource(file string, sub Subscription) error {
	refused, err := AddSources(file, []Subscription{sub})
	return errors.Join(append(refused, err)...)
}

// AddSources is [AddSource] for many, in one write. It adds all that it can, and
// returns the reason for each of the others. With err, it has added none.
func AddSources(file string, subs []Subscription) (refused []error, err error) {
	_, err = edit([]string{file}, func(f *ini.File, e *ini.Editor) bool {
		addresses, slugs := map[string]bool{}, map[string]bool{}
		for _, s := range f.Sections {
			addresses[publicAddress(f.Address(s))], slugs[s.Name] = true, true
		}
		added := false
		for _, sub := range subs {
			address := publicAddress(sub.Address)
			lines, err := sub.lines(e, f.Pluto, slugs)
			if err == nil && addresses[address] {
				err = ErrDuplicate
			}
			if err != nil {
				refused = append(refused, fmt.Errorf("cannot add %q: %w", address, err))
				continue
			}
			appendSection(e, !added, lines...)
			addresses[address], added = true, true
		}
		return added
	})
	return refused, err
}

// lines writes the section, and reads it back to be sure.
func (sub Subscription) lines(e *ini.Editor, pluto bool, slugs map[string]bool) ([]string, error) {
	switch a := sub.Address; {
	case a == "" || isPlanet(a) || isDefaults(a) || isProgram(a) || !isPrintable(a) || strings.Contains(a, "%("):
		return nil, errors.New("not an address that a config can hold")
	case !e.Holds(a):
		return nil, errors.New("the config is not in UTF-8, so the address must be ASCII")
	}
	lines, prologue, nameKey, indent := []string{"[" + sub.Address + "]"}, "", "name", ""
	if pluto {
		prologue, nameKey, indent = "title = Pluto\n", "title", "  "
		lines = []string{"[" + sub.slug(slugs) + "]", indent + "feed = " + sub.Address}
	}
	if sub.Name != "" {
		lines = append(lines, indent+nameKey+" = "+escapeName(sub.Name, e))
	}
	if sub.Link != "" {
		if !isWebAddress(sub.Link) || !isPrintable(sub.Link) || !e.Holds(sub.Link) || strings.Contains(sub.Link, "%(") {
			return nil, errors.New("its link is not a web address that this config can hold")
		}
		lines = append(lines, indent+"link = "+sub.Link)
	}
	if sub.Kind != "" {
		lines = append(lines, indent+"content_type = "+string(sub.Kind))
	}

	f := ini.Parse("", []byte(prologue+strings.Join(lines, "\n")))
	if len(f.Sections) > 0 {
		s := f.Sections[len(f.Sections)-1]
		name, _ := s.Get(nameKey)
		link, _ := s.Get("link")
		if (Subscription{f.Address(s), readName(name.Text()), link.Text(), sub.Kind}) == sub {
			return lines, nil
		}
	}
	return nil, errors.New("its address, name or link would not be read back as given")
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// escapeName writes an entity for each character that the INI dialect, or
// readName, would take for something else.
func escapeName(name string, e *ini.Editor) string {
	entities := map[int]bool{}
	for _, at := range entity.FindAllStringIndex(name, -1) {
		entities[at[0]] = true
	}
	var b strings.Builder
	for i, r := range name {
		special := !unicode.IsGraphic(r) && r != '\u200c' && r != '\u200d' || !e.Holds(string(r))
		switch {
		case unicode.IsSpace(r):
			special = special || i == 0 || i+len(string(r)) == len(name)
		case r == ';' || r == '#':
			special = i == 0 || name[i-1] == ' '
		case r == '%':
			special = strings.HasPrefix(name[i:], "%(")
		case r == '"' || r == '\'':
			special = i == 0 && unquote(name) != name
		case r == '&':
			special = entities[i]
		}
		if special {
			b.WriteString("&#" + strconv.Itoa(int(r)) + ";")
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

// slug picks a name for a Pluto section that is not yet taken, and takes it.
func (sub Subscription) slug(taken map[string]bool) string {
	stem := cmp.Or(notInSlug.ReplaceAllString(strings.ToLower(sub.Name), ""), "feed")
	slug := stem
	for n := 2; taken[slug]; n++ {
		slug = stem + strconv.Itoa(n)
	}
	taken[slug] = true
	return slug
}

// SetName gives a source a name, in place of any that it has.
func SetName(files []string, address, name string) error {
	return editSource(files, address, func(f *ini.File, s ini.Section, e *ini.Editor) {
		key := "name"
		if f.Pluto {
			key = "title"
		}
		setOption(s, e, key, escapeName(name, e))
	})
}

// RemoveSource takes a source's sections out of every file that has them, and
// leaves the comment lines. It fails with [ErrNotFound] if there is none.
func RemoveSource(files []string, address string) error {
	return editSource(files, address, func(_ *ini.File, s ini.Section, e *ini.Editor) {
		e.Delete(s.Pos.Line)
		for _, v := range s.Values {
			e.DeleteValue(v)
		}
		if above := s.Pos.Line - 1; e.IsEmpty(above) && e.IsEmpty(s.LastLine()+1) {
			e.Delete(above)
		}
	})
}
