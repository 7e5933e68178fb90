package fetch

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/dates"
)

// maxFresh keeps a careless max-age of a year from hiding new posts.
const maxFresh = time.Hour

// refresh returns v with the validators of a response.
func refresh(v Validators, h http.Header, now time.Time) Validators {
	v.ETag = cmp.Or(h.Get("Etag"), v.ETag)
	v.LastModified = cmp.Or(h.Get("Last-Modified"), v.LastModified)
	// Sent back, a date in the future would hide every change until then.
	if t, ok := dates.Parse(v.LastModified); !ok || t.After(now) {
		v.LastModified = ""
	}
	return v
}

// freshness returns what is left of a response's max-age. Where a proxy has added a second
// max-age or Age, the shorter life and the first age count (RFC 9111, 4.2.1 and 5.1).
func freshness(h http.Header) time.Duration {
	var maxAges []time.Duration
	for _, line := range h.Values("Cache-Control") {
		for directive := range strings.SplitSeq(strings.ToLower(line), ",") {
			switch name, value, _ := strings.Cut(strings.TrimSpace(directive), "="); {
			case name == "no-store", name == "no-cache" && value == "":
				return 0
			case name == "max-age":
				maxAges = append(maxAges, seconds(strings.Trim(value, `"`)))
			}
		}
	}
	if maxAges == nil {
		return 0
	}
	age, _, _ := strings.Cut(h.Get("Age"), ",")
	return min(max(slices.Min(maxAges)-seconds(strings.TrimSpace(age)), 0), maxFresh)
}

// seconds reads a count of seconds. It gives 0 for nonsense, and 136 years at most.
func seconds(s string) time.Duration {
	if s == "" {
		return 0
	}
	n, _ := strconv.ParseUint(s, 10, 32)
	return time.Duration(n) * time.Second
}

func retryAfter(h http.Header, now time.Time) time.Duration {
	value := h.Get("Retry-After")
	if strings.Trim(value, "0123456789") == "" {
		return seconds(value)
	}
	until, ok := dates.Parse(value)
	if !ok {
		return 0
	}
	if serverNow, ok := dates.Parse(h.Get("Date")); ok {
		now = serverNow // the date is by the server's clock
	}
	return max(until.Sub(now), 0)
}

// links returns the hub and self links of Link headers (RFC 8288).
func links(h http.Header, base *url.URL) []atomstore.Link {
	var found []atomstore.Link
	for _, rest := range h.Values("Link") {
		for rest != "" {
			var target, parameters string
			_, rest, _ = strings.Cut(rest, "<")
			target, rest, _ = strings.Cut(rest, ">")
			parameters, rest = cutUnquoted(rest, ',')
			for rel := range strings.FieldsSeq(relations(parameters)) {
				if rel != "hub" && rel != "self" {
					continue
				}
				if u, err := resolve(base, target); err == nil {
					u.User = nil
					found = append(found, atomstore.Link{Rel: rel, Href: u.String()})
				}
			}
		}
	}
	return found
}

func relations(parameters string) string {
	for parameters != "" {
		var parameter string
		parameter, parameters = cutUnquoted(parameters, ';')
		if name, value, _ := strings.Cut(strings.ToLower(parameter), "="); strings.TrimSpace(name) == "rel" {
			return strings.Trim(value, `"' `)
		}
	}
	return ""
}

// cutUnquoted cuts s at the first separator outside double quotes.
func cutUnquoted(s string, separator byte) (before, after string) {
	quoted := false
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '\\' && quoted:
			i++
		case s[i] == '"':
			quoted = !quoted
		case s[i] == separator && !quoted:
			return s[:i], s[i+1:]
		}
	}
	return s, ""
}
