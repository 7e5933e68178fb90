package address

import (
	"regexp"
	"strings"
)

// minRandom is the length of the shortest token that can be told from a word or a serial number.
const minRandom = 10

var (
	hexadecimal = regexp.MustCompile(`(?i)[0-9a-f]{12,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	longRun     = regexp.MustCompile(`[a-zA-Z0-9]{24,}`)
)

// looksRandom reports whether a token seems to have been drawn by a machine. A value in a query
// gets less benefit of the doubt than a part of a path, which is often a blog's name or number.
func looksRandom(token string, inQuery bool) bool {
	if len(token) < minRandom {
		return false
	}
	for _, run := range hexadecimal.FindAllString(token, -1) {
		// Databases number their rows with up to 19 digits.
		if isNumber := strings.Trim(run, "0123456789") == ""; !isNumber || len(run) >= 20 || inQuery && len(run) >= 16 {
			return true
		}
	}
	if run := longRun.FindString(token); run != "" && (inQuery || strings.ContainsAny(run, "0123456789")) {
		return true
	}
	odd, pairs := oddPairs(token)
	if len(token) < 16 {
		return odd >= 5 && 2*odd >= pairs
	}
	return odd >= 4 && 10*odd >= 3*pairs
}

// oddPairs counts the neighbouring letters and digits in a token, and those of them that are rare
// in words. That is one pair in ten of a name, and more than half of a random token.
func oddPairs(token string) (odd, pairs int) {
	for i := 1; i < len(token); i++ {
		a, b := token[i-1], token[i]
		if !isAlphanumeric(a) || !isAlphanumeric(b) {
			continue
		}
		pairs++
		switch {
		case isDigit(a) && isDigit(b):
		case isDigit(a) || isDigit(b):
			odd++
		case isLower(a) && !isLower(b):
			if startsWord := i+1 < len(token) && isLower(token[i+1]) && canBeSpoken(b, token[i+1]); !startsWord {
				odd++
			}
		case !canBeSpoken(a, b):
			odd++
		}
	}
	return odd, pairs
}

// clusters are the pairs of consonants that are common in the languages of Europe.
const clusters = "bl br bs cc ch ck cl cr cs ct cz dd dr ds ff fl fr ft gg gh gl gn gr gs ht kl kr ks ld ll ls lt mb ml mm mp ms " +
	"nc nd ng nk nn ns nt ph pl pp pr ps pt rc rd rg rk rl rm rn rr rs rt rz sc sh sk sl sm sp ss st sw sz th tr ts tt tw tz wh wn ws"

func canBeSpoken(a, b byte) bool {
	pair := strings.ToLower(string([]byte{a, b}))
	return strings.ContainsAny(pair, "aeiouy") || strings.Contains(clusters, pair)
}

func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isAlphanumeric(c byte) bool { return isDigit(c) || isLower(c|0x20) }
