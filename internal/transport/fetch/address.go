package fetch

import (
	"fmt"
	"net"
	"net/url"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/vesper-planet/vesper/internal/problem"
)

// errAddress leaves the address out, since one that does not parse cannot be rid of its password.
var errAddress = problem.Errorf("address", "not a valid address")

func parseAddress(address string) (*url.URL, error) { return resolve(&url.URL{}, address) }

// resolve reads a remote address as leniently as a browser does.
func resolve(base *url.URL, reference string) (*url.URL, error) {
	reference, _, _ = strings.Cut(strings.TrimSpace(reference), "#")
	u, err := base.Parse(reference)
	if err != nil {
		if u, err = base.Parse(escapeStrayPercents(reference)); err != nil {
			return nil, errAddress
		}
	}
	u.RawQuery = escapeQuery(u.RawQuery)
	if u.Scheme == "webcals" {
		u.Scheme = "https"
	}
	if u.Host == "" {
		return nil, errAddress
	}
	return u, nil
}

func escapeStrayPercents(s string) string {
	parts := strings.Split(s, "%")
	for i, part := range parts[1:] {
		if len(part) < 2 || strings.Trim(part[:2], "0123456789abcdefABCDEF") != "" {
			parts[i+1] = "25" + part
		}
	}
	return strings.Join(parts, "%")
}

// escapeQuery escapes what would break the request line. The url package does so for paths only.
func escapeQuery(query string) string {
	if !strings.ContainsFunc(query, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return query
	}
	var out []byte
	for _, b := range []byte(query) {
		if b <= ' ' || b > '~' {
			out = fmt.Appendf(out, "%%%02X", b)
		} else {
			out = append(out, b)
		}
	}
	return string(out)
}

func withScheme(u *url.URL, scheme string) *url.URL {
	copied := *u
	copied.Scheme = scheme
	return &copied
}

// Host returns the name of an address's host, with its port unless that is the web's usual one.
// It is empty for a file.
func Host(address string) string {
	u, err := parseAddress(address)
	if err != nil || u.Scheme == "file" {
		return ""
	}
	return hostKey(u)
}

// Domain returns the key of the limit that a host, as Host names it, shares with the others of its
// registrable domain: *.tumblr.com for a blog there. A host that has no such domain stands for itself.
func Domain(host string) string {
	name, port, err := net.SplitHostPort(host)
	if err != nil {
		name = host
	}
	domain, err := publicsuffix.EffectiveTLDPlusOne(strings.TrimSuffix(name, "."))
	if err != nil || net.ParseIP(name) != nil {
		return host
	}
	if port != "" {
		domain = net.JoinHostPort(domain, port)
	}
	return "*." + domain
}

func hostKey(u *url.URL) string {
	if port := u.Port(); port != "" && port != "80" && port != "443" {
		return net.JoinHostPort(hostname(u), port)
	}
	return hostname(u)
}

// hostname returns the name that is dialled: in lower case and in ASCII.
func hostname(u *url.URL) string {
	name := u.Hostname()
	if strings.ContainsFunc(name, func(r rune) bool { return r > '~' }) {
		if ascii, err := idna.Lookup.ToASCII(name); err == nil {
			return ascii
		}
	}
	return strings.ToLower(name)
}

var defaultPorts = map[string]string{"http": "80", "https": "443", "webcal": "443", "xmpp": "5222"}

// endpoint returns the host and port that are dialled for u.
func endpoint(u *url.URL) string {
	port := u.Port()
	if port == "" {
		port = defaultPorts[u.Scheme]
	}
	return net.JoinHostPort(hostname(u), port)
}

// parseFrom reads a Request's From. The host is empty if the address names none.
func parseFrom(from string) *url.URL {
	if scheme, rest, _ := strings.Cut(from, ":"); strings.EqualFold(scheme, "xmpp") {
		rest, _, _ = strings.Cut(rest, "?")
		if account, ok := strings.CutPrefix(rest, "//"); ok {
			_, rest, _ = strings.Cut(account, "/")
		}
		bare, _, _ := strings.Cut(rest, "/")
		return &url.URL{Scheme: "xmpp", Host: bare[strings.LastIndexByte(bare, '@')+1:]}
	}
	u, err := parseAddress(from)
	if err != nil {
		return &url.URL{}
	}
	return u
}

// mayShareCredentials reports whether the credentials given for owner may be sent to u:
// it has the same origin, or is the same host over TLS.
func mayShareCredentials(owner, u *url.URL) bool {
	if owner.Scheme != "https" && u.Scheme == "https" {
		return hostname(owner) == hostname(u)
	}
	return owner.Scheme == u.Scheme && endpoint(owner) == endpoint(u)
}

// Referrer returns the From for the addresses found in the response to r: the address that
// answered, with r's credentials if they were sent there. It is as secret as they are.
func (r Request) Referrer(response *Response) string {
	final := parseFrom(response.URL)
	for _, address := range [...]string{r.URL, r.From} {
		if owner := parseFrom(address); owner.User != nil && mayShareCredentials(owner, final) {
			final.User = owner.User
			return final.String()
		}
	}
	return response.URL
}
