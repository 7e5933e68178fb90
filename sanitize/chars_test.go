package sanitize

import (
	"encoding/binary"
	"testing"
)

func TestEightBytesArePrintableOnlyIfEachIs(t *testing.T) {
	for _, others := range []string{"        ", "~~~~~~~~"} {
		for place := range 8 {
			for c := range 256 {
				word := []byte(others)
				word[place] = byte(c)
				if got, want := isPrintable(binary.LittleEndian.Uint64(word)), ' ' <= c && c <= '~'; got != want {
					t.Errorf("%q: %v, want %v", word, got, want)
				}
			}
		}
	}
}
