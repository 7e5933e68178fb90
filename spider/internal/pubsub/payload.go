package pubsub

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/feed"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

// A payload is what an item says: a post, a tombstone or a notice. A draft says nothing.
type payload struct {
	entry   *atomstore.Entry
	deleted []string
	// successor is the address of the node to go on to.
	successor string
	// closed is the status line for a node that has been given up without one.
	closed   string
	problems []error
}

func parsePayload(it xmpp.Item, o feed.Options) (payload, error) {
	if it.Err != nil {
		return payload{}, it.Err
	}
	if it.Payload == "" {
		return payload{}, errors.New("it has no payload")
	}
	root, err := xmltree.Parse(it.Payload)
	if err != nil {
		return payload{}, fmt.Errorf("malformed payload: %w", err)
	}
	if !root.Is(xmlns.Atom, "entry") && root.Name != "deleted-entry" {
		return payload{}, fmt.Errorf("the payload is a %.40q element, not an Atom entry", root.Name)
	}
	// A notice is read from the tree, so that no option such as ignore_in_feed can hide it.
	if p, ok := notice(root); ok {
		return p, nil
	}
	doc, err := feed.FromTree(root, o)
	if err != nil {
		return payload{}, err
	}
	p := payload{deleted: slices.Concat(doc.Deleted, doc.Drafts), problems: doc.Problems}
	switch {
	case len(doc.Entries) > 0:
		p.entry = doc.Entries[0]
	case len(p.deleted) == 0 && root.Name == "entry":
		fault := problem.Plain("the entry is empty or unreadable")
		for _, cause := range doc.Problems {
			fault = fault.Because(problem.Of(cause))
		}
		return payload{}, fault
	}
	return p, nil
}

func isNotice(it xmpp.Item) bool {
	root, err := xmltree.Parse(it.Payload)
	if err != nil {
		return false
	}
	_, ok := notice(root)
	return ok
}

// notice recognizes an entry that speaks of its node.
func notice(root *xmltree.Node) (p payload, ok bool) {
	var page string
	for link := range root.All(xmlns.Atom, "link") {
		href := link.Attr("", "href")
		switch link.Attr("", "rel") {
		case "alternate":
			page = href
		case xmpp.RelSuccessor:
			// A link to a web page or to an item means a new version of this post (RFC 5829).
			if n, err := xmpp.ParseNode(href); err == nil && xmpp.ItemOf(href) == "" {
				return payload{successor: n.String()}, true
			}
		}
	}
	for c := range root.All(xmlns.Atom, "category") {
		if c.Attr("", "scheme") == xmlns.Vesper && c.Attr("", "term") == xmpp.TermClosed {
			p.closed = "the publisher no longer updates this node"
			if page != "" {
				p.closed += fmt.Sprintf(", and refers to %.200q", page)
			}
			return p, true
		}
	}
	return p, false
}

func digest(payload string) string {
	sum := sha256.Sum256([]byte(payload))
	return base64.RawURLEncoding.EncodeToString(sum[:12])
}
