package words

import (
	"slices"
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"Swift? (ÉCOLE), Łódź—Straße!":   "swift ecole lodz strasse",
		"don’t re\u00adwrite snake_case": "don dont t rewrite snake case",
		"C++ and F#, not a+b":            "c c++ and f f# not a b",
		"go1.22.3 ends.":                 "go1 go 1.22.3 22 3 ends",
		"v2.0 e-mail Node.js UTF-8":      "v2 2.0 0 e email mail node nodejs js utf utf8 8",
		"2025-06 garbage-collected":      "2025 06 garbage collected",
		"Rubyの脆弱性、夏":                     "ruby の脆 脆弱 弱性 性 夏",
		"ｶﾞｽ ＡＢＣ":                        "ガス ス abc",
		"हिन्दी ΟΔΟΣ":                    "हिन्दी οδοσ",
		strings.Repeat("é", 50):          strings.Repeat("e", maxLength),
	} {
		var got []string
		for word := range new(Splitter).Words(text) {
			got = append(got, string(word))
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestQuery(t *testing.T) {
	const text = "Effect handlers in OCaml 5.1.0, and C: 梅雨の晴れ間. 서울에서"
	for typed, want := range map[string]bool{
		"HANDLER effect?": true, "oca": true, "oc": false, "in": true, "andlers": false, "effect monad": false,
		"OCaml5.1": true, "v5.1.0": true, "Ruby5.1": false,
		"5.1": true, "1.5": false, "c": true, "c++": false, "晴れ間": true, "雨": true, "間": true, "晴間": false, "서울": true,
	} {
		if got := ParseQuery(typed).Matches("", text); got != want {
			t.Errorf("%q: got %v", typed, got)
		}
	}
}

// FuzzWords checks what the index's files rely on, and that a text is found by itself.
func FuzzWords(f *testing.F) {
	f.Add("a\"b\\c\u2028d\xff e\u0301 1.2.x l'été c++ 夏の\u3099空")
	f.Fuzz(func(t *testing.T, text string) {
		for word := range new(Splitter).Words(text) {
			if len(word) == 0 || strings.ContainsAny(string(word), " \"\\\n\u2028@=\ufffd") {
				t.Errorf("the word %q", word)
			}
		}
		if !ParseQuery(text).Matches(text) {
			t.Error("the text does not find itself")
		}
	})
}
