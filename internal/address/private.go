package address

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A Key is a part of an address that gives access to what is there.
type Key struct {
	// Name is that of its parameter, or "".
	Name string `json:"name,omitempty"`
	// Value is not percent-encoded.
	Value string `json:"value"`
}

// publicForms are the addresses of services whose random-looking ids are on their own pages.
var publicForms = regexp.MustCompile(`(?i)^//(?:` + strings.Join([]string{
	`(?:m\.)?youtube\.com/(?:feeds/videos\.xml\?(?:channel|playlist)_id=|channel/|playlist\?list=)[\w-]+`,
	`(?:blogger\.com|[\w-]+\.blogspot\.[a-z.]+)/feeds/\d+/(?:posts|comments)/[^?]*(?:\?alt=\w+)?`,
	`feeds2?\.feedburner\.com/[\w/.-]+(?:\?format=xml)?`,
	`us\d+\.campaign-archive\d?\.com/feed\?u=\w+&id=\w+`, // Mailchimp
	`rss\.beehiiv\.com/feeds/\w+\.xml`,
	`(?:api\.)?flickr\.com/services/feeds/\w+\.gne\?(?:(?:id|lang|format|tags)=[^&]*&?)+`,
	`anchor\.fm/s/\w+/podcast/rss`,
	`(?:feeds|access|rss)\.acast\.com/(?:public/shows|rss)/[\w-]+`,
	`omnycontent\.com/d/playlist/[0-9a-f/-]+/podcast\.rss`,
	`bsky\.app/profile/[\w:.-]+/rss`,
	`[^/]+/feeds/videos\.\w+\?(?:videoChannel|account)Id=\d+`, // PeerTube
	`[^?]+/posts/[0-9a-f]{16}\.html`,                          // a post on another planet
}, "|") + `)$`)

var (
	// keyName matches the names of parameters that hold a key, whatever that looks like.
	keyName = regexp.MustCompile(`(?i)token|secret|passw|passphrase|pwd|credential|(?:auth|(?:auth|access|pass|invite|share)[_-]?code|key|sig|signature|session_?id|sessid|(?:^|_)(?:pass|pw|pin))$`)
	// A token has the characters of base 64, in either of its alphabets.
	token = regexp.MustCompile(`[\w+/=~-]+`)
)

// Keys returns what seem to be the keys in the path and the query of an address: the values of
// parameters with names such as "token", and whatever looks random. A local file has none.
func Keys(address string) []Key {
	path, query := cutPath(address)
	keys := slices.Concat(keysInPath(path), keysInQuery(query))
	if len(keys) == 0 || publicForms.MatchString(Canonical(address)) {
		return nil
	}
	return keys
}

// IsPrivate reports whether an address seems to hold a key, so that it must not be published.
//
// It is only for publishing. A source's key in the store comes from Public, which hides less.
func IsPrivate(address string) bool { return Keys(address) != nil }

// HasKeyInQuery is IsPrivate for the address of a picture or a page, whose path is often a hash.
func HasKeyInQuery(address string) bool {
	_, query := cutPath(address)
	return keysInQuery(query) != nil && IsPrivate(address)
}

var calendarForm = regexp.MustCompile(`(?i)^webcal|\.ics\b|\bi?cal(?:endars?|dav)?\b`)

// LooksLikeCalendar reports whether an address that has not been read may be a calendar's.
func LooksLikeCalendar(address string) bool { return calendarForm.MatchString(address) }

const hostAndSlash = `(?:[\w-]+\.)+\w+(?::\d+)?/`

// lacksScheme matches a web address whose "https://" was forgotten. It cannot be fetched, but its key is good.
var lacksScheme = regexp.MustCompile(`^` + hostAndSlash)

// cutPath returns the path of a remote address, and the parameters or the fragment after it.
func cutPath(address string) (path, query string) {
	if lacksScheme.MatchString(address) {
		address = "https://" + address
	}
	if scheme := Scheme(address); scheme == "" || scheme == "file" {
		return "", ""
	}
	if end := strings.IndexAny(address, "?;#"); end >= 0 {
		address, query = address[:end], address[end+1:]
	}
	_, rest, _ := strings.Cut(address, "://")
	_, path, _ = strings.Cut(rest, "/")
	return path, query
}

func keysInPath(path string) (keys []Key) {
	announced := false // as in /private/KEY
	for part := range strings.SplitSeq(path, "/") {
		if len(part) >= minRandom || announced {
			for _, t := range token.FindAllString(Unescape(part), -1) {
				if looksRandom(t, announced) || announced && isUnlikeWords(t) {
					keys = append(keys, Key{Value: t})
				}
			}
		}
		announced = slices.Contains([]string{"private", "secret", "token", "key", "auth"}, part)
	}
	return keys
}

func keysInQuery(query string) (keys []Key) {
	for parameter := range strings.FieldsFuncSeq(query, func(r rune) bool { return strings.ContainsRune("&;?#", r) }) {
		name, value, _ := strings.Cut(parameter, "=")
		if strings.Trim(value, "=") == "" {
			name, value = "", parameter
		}
		switch value = Unescape(value); {
		case keyName.MatchString(name):
			keys = append(keys, Key{name, value})
		case strings.Contains(value, "://"): // a proxy's parameter
			keys = append(keys, Keys(value)...)
		default:
			for _, t := range token.FindAllString(value, -1) {
				if looksRandom(t, true) {
					keys = append(keys, Key{name, t})
				}
			}
		}
	}
	return keys
}

// isUnlikeWords reports whether a key can be sought on its own, without finding words of a post.
func isUnlikeWords(key string) bool {
	return len(key) >= 16 || len(key) >= 8 && strings.ContainsAny(key, "0123456789") || looksRandom(key, true)
}

// Unescape undoes percent-encoding. It takes a stray percent sign for itself.
func Unescape(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

// Shape returns an address with a blank for each key, so that it stays the same when a key is
// changed. It is "" for an address without keys.
func Shape(address string) string {
	keys := Keys(address)
	if keys == nil {
		return ""
	}
	shape := Canonical(address)
	for _, key := range keys {
		if shape = strings.ReplaceAll(shape, "="+key.Value, "=\x00"); key.Name == "" || isUnlikeWords(key.Value) {
			shape = strings.ReplaceAll(shape, key.Value, "\x00")
		}
	}
	return shape
}
