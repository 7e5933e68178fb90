package xmpp

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"mellium.im/xmpp/jid"

	"github.com/vesper-planet/vesper/internal/address"
)

// A Node is a pubsub node. Those from ParseNode, NewNode and events can be compared with ==.
type Node struct {
	// Service is the JID of a pubsub service, or of the owner of a personal node.
	Service string
	Name    string
}

// maxName is the longest node name. It is what RFC 7622 allows each part of a JID.
const maxName = 1023

// NewNode returns the named node of a service, whose JID it puts into canonical form.
func NewNode(service, name string) (Node, error) {
	j, err := jid.Parse(service)
	switch {
	case err != nil || strings.ContainsAny(j.Domainpart(), " \t\r\n:?#@<>&'\"") && !strings.HasPrefix(j.Domainpart(), "["):
		return Node{}, fmt.Errorf("%q is not the address of a pubsub service, such as pubsub.example.org", service)
	case name == "":
		return Node{}, errors.New("no node is named, as in xmpp:pubsub.example.org?;node=news")
	case len(name) > maxName:
		return Node{}, fmt.Errorf("the node's name is longer than %d bytes", maxName)
	}
	return Node{Service: j.Bare().String(), Name: name}, nil
}

// ParseNode reads an address such as xmpp:pubsub.example.org?;node=id/9411 (RFC 5122).
func ParseNode(uri string) (Node, error) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(uri), ":")
	if !strings.EqualFold(scheme, "xmpp") {
		return Node{}, errors.New("not an xmpp: address")
	}
	rest, _, _ = strings.Cut(rest, "#")
	service, query, _ := strings.Cut(rest, "?")
	if rest, ok := strings.CutPrefix(service, "//"); ok {
		// The authority names the account to act as, but people also write the service there.
		authority, path, _ := strings.Cut(rest, "/")
		if service = path; path == "" {
			service = authority
		}
	}
	return NewNode(address.Unescape(service), parameter(query, "node"))
}

// ItemOf returns the ID of the one item that an address names, or "" if it stands for the whole node.
func ItemOf(uri string) string {
	uri, _, _ = strings.Cut(strings.TrimSpace(uri), "#")
	_, query, _ := strings.Cut(uri, "?")
	return parameter(query, "item")
}

func parameter(query, key string) (value string) {
	for pair := range strings.SplitSeq(query, ";") {
		if escaped, ok := strings.CutPrefix(pair, key+"="); ok {
			value = address.Unescape(escaped)
		}
	}
	return value
}

// String returns the node's xmpp: address.
func (n Node) String() string {
	return "xmpp:" + escape(n.Service) + "?;node=" + escape(n.Name)
}

// Address returns the xmpp: address of one of the node's items, or with an empty ID, of the node.
func (n Node) Address(item string) string {
	if item == "" {
		return n.String()
	}
	return n.String() + ";item=" + escape(item)
}

// legible undoes escapes that cannot be misread, and that the usual node names are full of.
var legible = strings.NewReplacer("%2F", "/", "%3A", ":", "%40", "@", "+", "%20")

func escape(s string) string { return legible.Replace(url.QueryEscape(s)) }
