package spider

import (
	"errors"
	"net/url"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
)

// errSecretUnknown is the error of a list's member that cannot be fetched without the list.
var errSecretUnknown = errors.New("the token in its address is not stored, and no reading list has given it in this run")

// A mask takes the secrets in a source's address out of whatever the source sends. Feeds repeat
// their own address in self links and ids, and tokens in the links to their enclosures.
type mask struct{ replacer *strings.Replacer } // nil if the address has no secret

func newMask(private string) mask {
	public := address.Public(private)
	if public == private {
		return mask{}
	}
	var pairs []string
	replace := func(secret, with string) {
		pairs = append(pairs, secret, with, url.QueryEscape(secret), url.QueryEscape(with))
		if plain, err := url.PathUnescape(secret); err == nil {
			pairs = append(pairs, plain, with)
		}
	}
	if u, err := url.Parse(private); err == nil && u.User != nil {
		replace("/"+u.User.String()+"@", "/")
	}
	shown := parameters(public)
	for i, parameter := range parameters(private) {
		if i >= len(shown) || parameter == shown[i] {
			continue
		}
		replace(parameter, shown[i])
		// On its own, a short token could be a word in a post.
		if _, token, _ := strings.Cut(parameter, "="); len(token) >= 16 || len(token) >= 8 && strings.ContainsAny(token, "0123456789") {
			_, standIn, _ := strings.Cut(shown[i], "=")
			replace(token, standIn)
		}
	}
	return mask{strings.NewReplacer(pairs...)}
}

func parameters(address string) []string {
	address, _, _ = strings.Cut(address, "#")
	_, query, _ := strings.Cut(address, "?")
	return strings.Split(query, "&")
}

// text returns s without the source's secrets.
func (m mask) text(s string) string {
	if m.replacer == nil {
		return s
	}
	return m.replacer.Replace(s)
}

// address returns an address without the source's secrets, or any of its own.
func (m mask) address(s string) string { return address.Public(m.text(s)) }
