package config

import (
	"fmt"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/ini"
)

// editSource calls change for each section of a source, in every file that has one.
// It fails with [ErrNotFound] if there is none.
func editSource(files []string, address string, change func(*ini.File, ini.Section, *ini.Editor)) error {
	address = publicAddress(address)
	found, err := edit(files, func(f *ini.File, e *ini.Editor) bool {
		sections := sectionsOf(f, address)
		for _, s := range sections {
			change(f, s, e)
		}
		return sections != nil
	})
	if err == nil && !found {
		return fmt.Errorf("%s is %w", address, ErrNotFound)
	}
	return err
}

func sectionsOf(f *ini.File, address string) (found []ini.Section) {
	for _, s := range f.Sections {
		if name := f.Address(s); name != "" && !isPlanet(name) && !isDefaults(name) && publicAddress(name) == publicAddress(address) {
			found = append(found, s)
		}
	}
	return found
}

// setOption gives a section an option, in place of any that it has, or with no text takes it out.
func setOption(s ini.Section, e *ini.Editor, key, text string) {
	line, indent := s.LastLine(), e.Indentation(s.Pos.Line)
	for _, v := range s.Values {
		if indent = e.Indentation(v.Pos.Line); v.Key == key {
			e.DeleteValue(v)
		}
	}
	if text != "" {
		e.InsertAfter(line, indent+key+" = "+text)
	}
}

// SetOption sets an option of a source, or with no text takes it out.
func SetOption(files []string, address, key, text string) error {
	return editSource(files, address, func(_ *ini.File, s ini.Section, e *ini.Editor) { setOption(s, e, key, text) })
}

// SetMemberOption sets an option of one member of the reading list at an address.
func SetMemberOption(files []string, list, member, key string, values ...string) error {
	if err := checkWords(append([]string{member}, values...)); err != nil {
		return err
	}
	line := member
	for _, value := range values {
		line += " " + key + "=" + value
	}
	return editSource(files, list, func(_ *ini.File, s ini.Section, e *ini.Editor) {
		if v, ok := s.Get("members"); ok {
			e.InsertAfter(v.LastLine(), e.Indentation(v.Pos.Line)+"  "+line)
		} else {
			setOption(s, e, "members", line)
		}
	})
}

// checkWords refuses addresses that would not be read back from a list with spaces between them.
func checkWords(words []string) error {
	for _, w := range words {
		if strings.Contains(w, " ") || !isPrintable(w) || strings.Contains(w, "%(") || isProgram(w) || isPlanet(w) || isDefaults(w) {
			return fmt.Errorf("%q has a space, or something else that the config would misread", publicAddress(w))
		}
	}
	return nil
}

// MoveSource gives a source's sections a new address, and records the former ones, oldest first.
// A source that moves is no longer retired, and has the given value of lapsed.
func MoveSource(files []string, from, to string, formerly []string, lapsed string) error {
	if err := checkWords(append([]string{to}, formerly...)); err != nil {
		return err
	}
	return editSource(files, from, func(f *ini.File, s ini.Section, e *ini.Editor) {
		setAddress(f, s, e, to)
		setOption(s, e, "retired", "")
		setOption(s, e, "formerly", strings.Join(formerly, " "))
		setOption(s, e, "lapsed", lapsed)
	})
}

// SetCredentials gives a source the user part that an address has.
func SetCredentials(files []string, address string) error {
	if err := checkWords([]string{address}); err != nil {
		return err
	}
	return editSource(files, address, func(f *ini.File, s ini.Section, e *ini.Editor) { setAddress(f, s, e, address) })
}

func setAddress(f *ini.File, s ini.Section, e *ini.Editor, to string) {
	if !f.Pluto {
		e.Rename(s, to)
		return
	}
	for _, key := range ini.PlutoFeedKeys {
		setOption(s, e, key, "")
	}
	setOption(s, e, "feed", to)
}
