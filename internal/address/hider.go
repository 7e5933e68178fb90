package address

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Hider puts stand-ins in the place of some keys, wherever a text has them, in any letter case
// and however they are encoded. The zero value hides nothing.
type Hider []hiddenKey

type hiddenKey struct {
	pattern     *regexp.Regexp
	replacement string
}

var alphanumerics = regexp.MustCompile(`[a-zA-Z0-9]+`)

// NewHider returns a Hider of the given keys.
func NewHider(keys []Key) (h Hider) {
	// The longest go first, since one may hold another.
	for _, key := range slices.SortedStableFunc(slices.Values(keys), func(a, b Key) int { return len(b.Value) - len(a.Value) }) {
		switch with := standInFor(key.Value); {
		case strings.HasPrefix(key.Value, standIn):
		case isUnlikeWords(key.Value):
			// A feed that is at /private-KEY/ may repeat KEY alone.
			forms := []string{anySpelling(strings.TrimRight(key.Value, "="))}
			for _, part := range slices.Concat(hexadecimal.FindAllString(key.Value, -1), alphanumerics.FindAllString(key.Value, -1)) {
				if part != key.Value && looksRandom(part, true) {
					forms = append(forms, anySpelling(part))
				}
			}
			h = append(h, hiddenKey{regexp.MustCompile(`(?i)` + strings.Join(forms, "|")), with})
		default:
			// It could be a word, so it counts only as the value of a parameter: of any, unless it is very short.
			name := ""
			if len(key.Value) < 6 {
				name = anySpelling(key.Name)
			}
			h = append(h, hiddenKey{regexp.MustCompile(`(` + name + anySpelling("=") + `)` + anySpelling(key.Value) + `(\W|$)`), "${1}" + with + "${2}"})
		}
	}
	return h
}

// anySpelling returns a pattern for a text as it is, and as an address or HTML would have it.
func anySpelling(text string) string {
	var b strings.Builder
	for _, r := range strings.ToValidUTF8(text, "\uFFFD") {
		if r < 0x80 && isAlphanumeric(byte(r)) {
			b.WriteRune(r)
			continue
		}
		fmt.Fprintf(&b, `(?:%s|&(?:#\d+|amp);|`, regexp.QuoteMeta(string(r)))
		for _, c := range []byte(string(r)) {
			fmt.Fprintf(&b, `%%(?:25)*(?i:%02x)`, c)
		}
		b.WriteString(")")
	}
	return b.String()
}

// Hide returns a text without the keys.
func (h Hider) Hide(text string) string {
	for _, key := range h {
		text = key.pattern.ReplaceAllString(text, key.replacement)
	}
	return text
}

// WithoutKeys returns a text without the keys of the addresses in it. It is for logs, which CI publishes.
func WithoutKeys(text string) string {
	var keys []Key
	for _, address := range mayBeAddress.FindAllString(text, -1) {
		keys = append(keys, Keys(strings.TrimRight(strings.TrimLeft(address, " \t\n\"`([="), "`.,:;')]\\"))...)
	}
	return NewHider(keys).Hide(PublicText(text))
}

// mayBeAddress also finds an address that was typed without its scheme.
var mayBeAddress = regexp.MustCompile(addressInText.String() + `|(?:^|[\s"\[(=` + "`" + `])` + hostAndSlash + `[^\s"]+`)

// WithoutThese returns a text without some keys, of which it is likely to hold few.
func WithoutThese(keys []Key, text string) string {
	var held []Key
	for _, key := range keys {
		// Its letters and digits are the same in every encoding.
		for run := range strings.FieldsFuncSeq(key.Value, func(r rune) bool { return r >= 0x80 || !isAlphanumeric(byte(r)) }) {
			if strings.Contains(text, run) {
				held = append(held, key)
				break
			}
		}
	}
	return NewHider(held).Hide(text)
}

// MayBeLogged reports whether a name has a stand-in.
func MayBeLogged(name string) bool { return strings.Contains(name, standIn) }

// IsLoggedAs reports whether a name is an address with stand-ins, as a log has it.
func IsLoggedAs(address, name string) bool {
	return MayBeLogged(name) && WithoutKeys(address) == name
}

// standInFor has three bytes of a hash: enough to keep apart feeds that differ in nothing else,
// too few to confirm a guess.
func standInFor(key string) string {
	sum := sha256.Sum256([]byte(key))
	return standIn + hex.EncodeToString(sum[:3])
}
