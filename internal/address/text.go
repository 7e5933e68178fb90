package address

import "strings"

// CutWeb finds the first web address in plain text, less the punctuation of the sentence around it.
func CutWeb(text string) (before, address, after string) {
	for from := 0; ; from += len("http") {
		i := strings.Index(text[from:], "http")
		if i < 0 {
			return text, "", ""
		}
		from += i
		rest := text[from:]
		if !strings.HasPrefix(rest, "http://") && !strings.HasPrefix(rest, "https://") {
			continue
		}
		if address = rest[:Length(rest)]; address != "http://" && address != "https://" {
			return text[:from], address, rest[len(address):]
		}
	}
}

// Length returns the length of the address with which a plain text starts.
func Length(text string) int {
	depth := 0
	for i, c := range text {
		switch c {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
		if c <= ' ' || depth < 0 || strings.ContainsRune("<>\"\u00a0\u3000、。，）“”", c) {
			text = text[:i]
			break
		}
	}
	return len(strings.TrimRight(text, ".,;:!?'*"))
}
