package config

import (
	"fmt"

	"github.com/vesper-planet/vesper/internal/format/ini"
)

// checkRepeat warns of a value that replaces one of an earlier section of the same name and file,
// as when two members are given one address. A later file overrides on purpose.
func (l *loader) checkRepeat(s *section, block ini.Section, v value) {
	old, ok := s.get(v.Key)
	if ok && v.Key != "hide" && old.text != v.text && old.Pos.File == v.Pos.File && old.Pos.Line < block.Pos.Line {
		l.add(&l.warnings, Problem{
			Pos: v.Pos, Hint: "merge the two sections, or mend the address of one", Harmless: true,
			Message: fmt.Sprintf("[%s] is repeated, and this %s differs from the one on line %d, which it replaces", publicAddress(block.Name), v.Key, old.Pos.Line),
		})
	}
}
