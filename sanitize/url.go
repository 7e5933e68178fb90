package sanitize

import (
	"fmt"
	"net/netip"
	"strings"
)

// webSchemes need a host, and browsers read their backslashes as slashes.
var webSchemes = set("http https ftp")

// maxBase is longer than any real page's address. A base is copied into every link.
const maxBase = 4096

// URL resolves ref against base and returns an absolute address that is safe to link to,
// or "" if there is none. An empty ref gives "".
//
// It removes the user part and tracking parameters, and percent-encodes what cannot stand in
// an address. Everything else keeps its spelling.
func URL(ref, base string) string {
	a := splitAddress(ref)
	if a == (address{}) {
		return ""
	}
	var from address
	if a.scheme == "" || !a.hasHost {
		from = parseBase(base)
	}
	if link := a.resolve(from).String(); linkAddress.MatchString(link) {
		return link
	}
	return ""
}

// An address holds the parts of a URL as they were written. net/url would refuse stray
// percent signs and respell IRIs. The query and fragment include their "?" and "#".
type address struct {
	scheme, host, path, query, fragment string
	hasHost                             bool
}

// parseBase returns the zero address if s cannot serve as a base.
func parseBase(s string) address {
	if len(s) > maxBase {
		return address{}
	}
	if a := splitAddress(s).resolve(address{}); a.hasHost && a.wellFormed() && linkAddress.MatchString(a.scheme+"://") {
		return a
	}
	return address{}
}

// Browsers ignore these anywhere in an address, even inside "javascript:".
var ignoredInURL = strings.NewReplacer("\t", "", "\n", "")

func splitAddress(s string) address {
	s = strings.TrimSpace(ignoredInURL.Replace(cleanChars(s)))
	var a address
	if i := strings.IndexByte(s, '#'); i >= 0 {
		s, a.fragment = s[:i], s[i:]
	}
	if i := strings.IndexByte(s, '?'); i >= 0 {
		s, a.query = s[:i], s[i:]
	}
	if scheme, rest, ok := strings.Cut(s, ":"); ok && isScheme(scheme) {
		a.scheme, s = strings.ToLower(scheme), rest
	}
	web := a.scheme == "" || webSchemes[a.scheme]
	if web {
		s = strings.ReplaceAll(s, `\`, "/")
	}
	a.path = s
	if rest, ok := strings.CutPrefix(s, "//"); ok {
		a.setHost(rest, web)
	}
	return a
}

// setHost takes the host and path from what follows "//".
func (a *address) setHost(s string, web bool) {
	if web {
		s = strings.TrimLeft(s, "/")
	}
	end := strings.IndexByte(s, '/')
	if end < 0 {
		end = len(s)
	}
	a.hasHost, a.host, a.path = true, s[strings.LastIndexByte(s[:end], '@')+1:end], s[end:]
}

func isScheme(s string) bool {
	for i := range len(s) {
		if c := s[i]; !isLetter(c) && (i == 0 || !isDigit(c) && c != '+' && c != '-' && c != '.') {
			return false
		}
	}
	return s != ""
}

// resolve follows RFC 3986, section 5.2, and browsers where they are more forgiving.
func (a address) resolve(base address) address {
	if webSchemes[a.scheme] && !a.hasHost {
		if a.scheme != base.scheme {
			a.setHost(a.path, true)
			return a
		}
		a.scheme = ""
	}
	if a.scheme != "" || base.scheme == "" {
		return a
	}
	a.scheme = base.scheme
	if a.hasHost {
		return a
	}
	a.hasHost, a.host = true, base.host
	switch {
	case a.path == "":
		a.path = base.path
		if a.query == "" {
			a.query = base.query
		}
	case a.path[0] == '/':
		a.path = removeDots(a.path)
	case base.path == "":
		a.path = removeDots("/" + a.path)
	default:
		a.path = removeDots(base.path[:strings.LastIndexByte(base.path, '/')+1] + a.path)
	}
	return a
}

// removeDots differs from path.Clean in keeping doubled and final slashes.
func removeDots(path string) string {
	if !strings.Contains(path, "/.") {
		return path
	}
	var kept []string
	folder := false
	for segment := range strings.SplitSeq(path[1:], "/") {
		if folder = segment == "." || segment == ".."; !folder {
			kept = append(kept, segment)
		} else if segment == ".." && len(kept) > 0 {
			kept = kept[:len(kept)-1]
		}
	}
	if folder {
		kept = append(kept, "")
	}
	return "/" + strings.Join(kept, "/")
}

func (a address) wellFormed() bool {
	if a.scheme == "" {
		return false
	}
	if !a.hasHost {
		return a.path != "" || len(a.query) > 1
	}
	name := a.host
	if i := strings.LastIndexByte(name, ':'); i > strings.LastIndexByte(name, ']') {
		if strings.Trim(name[i+1:], "0123456789") != "" {
			return false
		}
		name = name[:i]
	}
	if strings.HasPrefix(name, "[") && strings.HasSuffix(name, "]") {
		ip, err := netip.ParseAddr(name[1 : len(name)-1])
		return err == nil && ip.Is6() && ip.Zone() == ""
	}
	return name != "" && !strings.ContainsAny(name, " \"'<>\\^`{|}[]:")
}

// String returns the address, or "" if it is relative or malformed.
func (a address) String() string {
	if !a.wellFormed() {
		return ""
	}
	separator := ":"
	if a.hasHost {
		separator, a.query = "://", withoutTracking(a.query)
	}
	return strings.TrimSpace(a.scheme + separator + a.host + escapeURL(a.path) + escapeURL(a.query) + escapeURL(a.fragment))
}

func escapeURL(s string) string {
	var b []byte
	from := 0
	for i := range len(s) {
		switch c := s[i]; c {
		case '%':
			if i+2 < len(s) && isHex(s[i+1]) && isHex(s[i+2]) {
				continue
			}
			fallthrough
		case ' ', '"', '<', '>':
			b, from = fmt.Appendf(append(b, s[from:i]...), "%%%02X", c), i+1
		}
	}
	if from == 0 {
		return s
	}
	return string(b) + s[from:]
}
