package config

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files.

	"github.com/vesper-planet/vesper/internal/format/charset"
)

func zone(_ *loader, v value) (*time.Location, error) {
	name, _, _ := strings.Cut(v.text, " #")
	name = strings.ReplaceAll(unquote(strings.TrimSpace(name)), " ", "_")
	for _, spelling := range []string{name, capitalized(name), strings.ToUpper(name)} {
		if loc, err := time.LoadLocation(spelling); err == nil {
			return loc, nil
		}
	}
	return nil, errors.New("expected a time zone such as Europe/Berlin or UTC")
}

// capitalized turns "america/new_york" into "America/New_York".
func capitalized(name string) string {
	b := []byte(strings.ToLower(name))
	for i, c := range b {
		if 'a' <= c && c <= 'z' && (i == 0 || b[i-1] == '/' || b[i-1] == '_') {
			b[i] -= 'a' - 'A'
		}
	}
	return string(b)
}

var setPlanetZone = set(zone, func(p *Planet) **time.Location { return &p.Timezone })

func zoneName(l *loader, v value) (string, error) {
	if v.text == "" {
		return "", nil
	}
	loc, err := zone(l, v)
	if err != nil {
		return "", err
	}
	return loc.String(), nil
}

func isWebAddress(text string) bool {
	u, err := url.Parse(text)
	return err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}

func webAddress(_ *loader, v value) (string, error) {
	text := unquote(v.text)
	if text != "" && !isWebAddress(text) {
		return "", errors.New("expected an address that starts with https:// or http://")
	}
	return withoutUser(text), nil
}

func xmlBase(_ *loader, v value) (string, error) {
	if word := scalar(v); word == "" || word == "feed_alternate" || word == "entry_alternate" {
		return word, nil
	}
	// Venus resolves a relative URI against the feed's; a bare word is a slip.
	if _, err := url.Parse(v.text); err != nil || !strings.ContainsAny(v.text, "/:.") {
		return "", errors.New("expected feed_alternate, entry_alternate or a URI")
	}
	return withoutUser(v.text), nil
}

func encodingName(_ *loader, v value) (string, error) {
	name := scalar(v)
	if name != "" && !charset.Override(name).Known() {
		return "", errors.New("expected the name of an encoding, such as utf-8 or windows-1252")
	}
	return name, nil
}

func jid(_ *loader, v value) (string, error) {
	text := strings.TrimPrefix(unquote(v.text), "xmpp:")
	bare, _, _ := strings.Cut(text, "/")
	if strings.ContainsAny(bare, " \t\n") || strings.Count(bare, "@") > 1 || strings.Trim(bare, "@") != bare {
		return "", errors.New("expected an XMPP address such as planet@example.org")
	}
	return text, nil
}

// Where a server listens for clients unless it says otherwise. The scheme asks for TLS from the first byte.
const (
	xmppPort                       = "5222"
	directTLSScheme, directTLSPort = "xmpps://", "5223"
)

func hostPort(_ *loader, v value) (string, error) {
	text := scalar(v)
	if text == "" {
		return "", nil
	}
	scheme, usualPort := "", xmppPort
	if strings.HasPrefix(strings.ToLower(text), directTLSScheme) {
		scheme, usualPort, text = directTLSScheme, directTLSPort, strings.TrimSuffix(text[len(directTLSScheme):], "/")
	}
	if !strings.Contains(text, ":") || strings.HasSuffix(text, "]") {
		text += ":" + usualPort
	}
	host, port, splitErr := net.SplitHostPort(text)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil || splitErr != nil || host == "" {
		return "", errors.New("expected host:port, or xmpps://host:port for direct TLS")
	}
	return scheme + text, nil
}

// inputFile does not insist that the file exists: a secret may be mounted only
// where it is needed.
func inputFile(l *loader, v value) (string, error) {
	name := unquote(v.text)
	if name == "" {
		return "", nil
	}
	path := find(name, l.inputDirs, isFile)
	if path == "" {
		l.warn(v.Pos, "", "%s: no such file in the working folder or beside the config", v.Key)
	}
	return cmp.Or(path, name), nil
}
