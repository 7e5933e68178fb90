// Package websub speaks WebSub (W3C Recommendation), as a publisher with [Ping] and as a
// [Subscriber].
//
// Callback addresses and secrets are random, and live only in memory: they reach no file, error or
// log. After a restart the planet subscribes anew, and the old callbacks answer 410 Gone, on which
// a hub may drop them before their leases end.
package websub

import (
	"context"
	"crypto/hmac"
	"crypto/sha1" //nolint:gosec // The hub chooses the method, and many choose this one.
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"net/url"
	"strings"

	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

// Ping tells a hub that a topic has changed. The recommendation leaves the form open: most hubs
// read hub.url, and some hub.topic.
func Ping(ctx context.Context, client *fetch.Client, hub, topic string) error {
	return client.PostForm(ctx, hub, "", url.Values{"hub.mode": {"publish"}, "hub.url": {topic}, "hub.topic": {topic}})
}

// An Offer is the hub and topic that a source names.
type Offer struct {
	// Source is the address of the source, fit to be shown.
	Source     string
	Hub, Topic string
	// From is where they were learned, as in fetch.Request.
	From string
	// MaxSize bounds a push.
	MaxSize int64
}

// A Push is content that a hub has sent and signed.
type Push struct {
	Source      string
	Body        []byte
	ContentType string
}

var methods = map[string]func() hash.Hash{"sha1": sha1.New, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New}

// signed reports whether an X-Hub-Signature header is that of body.
func signed(header, secret string, body []byte) bool {
	name, digits, _ := strings.Cut(strings.TrimSpace(header), "=")
	method := methods[strings.ToLower(name)]
	given, err := hex.DecodeString(digits)
	if method == nil || err != nil {
		return false
	}
	mac := hmac.New(method, []byte(secret))
	mac.Write(body)
	return hmac.Equal(given, mac.Sum(nil))
}
