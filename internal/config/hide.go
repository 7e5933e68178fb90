package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/ini"
)

// hiddenItems reads one line of hide. An id that holds a space, as Drupal's do,
// has a line to itself and stands in quotes, with Go's escapes.
func hiddenItems(line string) []string {
	if item, ok := quotedItem(line); ok {
		return []string{item}
	}
	return strings.Fields(line)
}

func quotedItem(line string) (string, bool) {
	item, err := strconv.Unquote(line)
	return item, err == nil && line[0] == '"'
}

var escapeSyntax = strings.NewReplacer(";", `\x3b`, "#", `\x23`, "%(", `\x25(`)

// hiddenLine is the reverse of hiddenItems.
func hiddenLine(item string, e *ini.Editor) string {
	if isPrintable(item) && e.Holds(item) && !strings.Contains(item, " ") && !strings.Contains(item, "%(") && !strings.ContainsAny(item[:1], `"#;[`) {
		return item
	}
	return escapeSyntax.Replace(strconv.QuoteToASCII(item))
}

func isPlanetIn(f *ini.File, s ini.Section) bool {
	if f.Pluto {
		return s.Name == ""
	}
	return isPlanet(s.Name)
}

func hideValues(f *ini.File) []ini.Value {
	var values []ini.Value
	for _, s := range f.Sections {
		for _, v := range s.Values {
			if v.Key == "hide" && (isPlanetIn(f, s) || isDefaults(s.Name)) {
				values = append(values, v)
			}
		}
	}
	return values
}

// Hide adds a post's address or id to the hide list of a config file, unless it
// is there already.
func Hide(file, address string) error {
	if strings.TrimSpace(address) == "" {
		return errors.New("cannot hide an empty address")
	}
	_, err := edit([]string{file}, func(f *ini.File, e *ini.Editor) bool {
		values := hideValues(f)
		for _, v := range values {
			if slices.ContainsFunc(v.Lines, func(line ini.Line) bool { return slices.Contains(hiddenItems(line.Text), address) }) {
				return false
			}
		}
		insertHidden(f, e, values, hiddenLine(address, e))
		return true
	})
	return err
}

func insertHidden(f *ini.File, e *ini.Editor, values []ini.Value, item string) {
	const deeper = "  "
	if len(values) > 0 && !f.Pluto {
		v := values[len(values)-1]
		indent := e.Indentation(v.LastLine())
		if v.LastLine() == v.Pos.Line {
			indent += deeper
		}
		e.InsertAfter(v.LastLine(), indent+item)
		return
	}
	i := slices.IndexFunc(f.Sections, func(s ini.Section) bool { return isPlanetIn(f, s) })
	if i < 0 {
		appendSection(e, true, "[Planet]", "hide =", deeper+item)
		return
	}
	s := f.Sections[i]
	indent := e.Indentation(s.Pos.Line)
	if len(s.Values) > 0 {
		indent = e.Indentation(s.Values[len(s.Values)-1].Pos.Line)
	}
	if f.Pluto {
		e.InsertAfter(s.LastLine(), indent+"hide = "+item)
	} else {
		e.InsertAfter(s.LastLine(), indent+"hide =", indent+deeper+item)
	}
}

// Unhide takes an address or id, spelt as in [Planet.Hide], off the hide lists
// of the files. It fails with [ErrNotFound] if none has it.
func Unhide(files []string, address string) error {
	found, err := edit(files, func(f *ini.File, e *ini.Editor) bool {
		found := false
		for _, v := range hideValues(f) {
			found = deleteHidden(e, v, address) || found
		}
		return found
	})
	if err == nil && !found {
		return fmt.Errorf("hiding %s is %w", publicAddress(address), ErrNotFound)
	}
	return err
}

func deleteHidden(e *ini.Editor, v ini.Value, address string) (found bool) {
	left := 0
	for _, line := range v.Lines {
		items := hiddenItems(line.Text)
		all := len(items)
		kept := len(slices.DeleteFunc(items, func(item string) bool { return item == address }))
		left, found = left+kept, found || kept < all
		switch {
		case kept == 0 && line.Pos != v.Pos:
			e.Delete(line.Pos.Line)
		case kept == 0:
			e.DeleteWord(line.Pos.Line, line.Text)
		default:
			for range all - kept {
				e.DeleteWord(line.Pos.Line, address)
			}
		}
	}
	if found && left == 0 {
		e.DeleteValue(v)
	}
	return found
}
