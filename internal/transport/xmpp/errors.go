package xmpp

import (
	"encoding/xml"
	"errors"
	"strings"

	"github.com/vesper-planet/vesper/internal/problem"
)

// Causes that callers branch on, with errors.Is.
var (
	// ErrNotFound says that the service has no such node or item.
	ErrNotFound = problem.Errorf("no_node", "no such node")
	// ErrExists says that the node to be created is there already.
	ErrExists = errors.New("the node exists")
	// ErrTooBig says that the service, or the server on the way to it, takes no item of this size.
	ErrTooBig = errors.New("too big for the server")
	// ErrKeepsNothing says that the node has no items to be asked for (XEP-0060, 6.5.9.4 and 6.5.9.5).
	ErrKeepsNothing = errors.New("the node keeps no items")
	// ErrOffline says that there is no connection to the account's server, so that other requests would fail too.
	ErrOffline = errors.New("not connected")
)

// offline is ErrOffline with its cause.
type offline struct{ error }

func (o offline) Unwrap() []error { return []error{o.error, ErrOffline} }

// A Refusal is the error that a service or server answered with (RFC 6120, section 8.3).
type Refusal struct {
	Condition string
	// Detail is the condition that XEP-0060 adds, if any.
	Detail string
	Text   string
	// Location is the new address that comes with the conditions gone and redirect, if any.
	Location string
}

// meanings puts the conditions into an operator's words.
var meanings = map[string]string{
	"item-not-found":          "no such node",
	"gone":                    "the node is gone",
	"forbidden":               "the account is not allowed to do this",
	"not-allowed":             "the account is not allowed to do this",
	"not-authorized":          "the account is not allowed to do this",
	"remote-server-not-found": "the service cannot be reached",
	"remote-server-timeout":   "the service cannot be reached",
	"service-unavailable":     "no pubsub service answers at this address",
}

func (r *Refusal) Error() string {
	meaning, ok := meanings[r.Condition]
	if !ok {
		meaning = "refused"
	}
	cause := strings.TrimSpace(r.Condition + " " + r.Detail)
	if r.Text != "" {
		cause += ": " + r.Text
	}
	return meaning + " (" + cause + ")"
}

// Is relates the conditions to this package's errors.
func (r *Refusal) Is(target error) bool {
	switch target {
	case ErrNotFound:
		return r.Condition == "item-not-found"
	case ErrExists:
		return r.Condition == "conflict"
	case ErrKeepsNothing:
		// Prosody names the feature by an element of its own.
		return r.Condition == "feature-not-implemented" && (r.Detail == "unsupported" || r.Detail == "persistent-items")
	case ErrTooBig:
		// Servers end the stream with policy-violation for other reasons too, and differ in the words.
		text := strings.ToLower(r.Text)
		return r.Detail == "payload-too-big" || r.Detail == "stanza-too-big" ||
			r.Condition == "policy-violation" && (strings.Contains(text, "too big") || strings.Contains(text, "too large"))
	}
	return false
}

// refusal reads a stream error, or the error in a stanza. Mellium's types for them drop Detail and Location.
func (f *frame) refusal() *Refusal {
	type child struct {
		XMLName xml.Name
		Text    string `xml:",chardata"`
	}
	var w struct {
		XMLName  xml.Name
		Children []child `xml:",any"`
		Error    struct {
			Children []child `xml:",any"`
		} `xml:"error"`
	}
	_ = xml.Unmarshal(f.envelope.xml, &w) // what cannot be read is an undefined condition
	if w.XMLName.Local != "error" {
		w.Children = w.Error.Children
	}
	r := &Refusal{Condition: "undefined-condition"}
	for _, child := range w.Children {
		switch {
		case child.XMLName.Local == "text":
			r.Text = oneLine(child.Text)
		case strings.HasPrefix(child.XMLName.Space, "urn:ietf:params:xml:ns:xmpp-"):
			r.Condition, r.Location = oneLine(child.XMLName.Local), strings.TrimSpace(child.Text)
		default:
			r.Detail = oneLine(child.XMLName.Local)
		}
	}
	return r
}

// oneLine makes a stranger's text fit for a status line.
func oneLine(s string) string {
	const limit = 200
	return strings.Join(strings.Fields(strings.ToValidUTF8(s[:min(len(s), limit)], "")), " ")
}
