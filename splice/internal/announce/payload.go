package announce

import (
	"bytes"
	"html"
	"iter"
	"net/url"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
	"github.com/vesper-planet/vesper/sanitize"
)

const (
	// maxPayload leaves room for the envelope below ejabberd's 250,000 bytes and Prosody's 256 KiB.
	maxPayload = 240_000
	// With these, the last resort stays below the 10,000 bytes that every server must take (RFC 6120, section 13.12).
	maxSummary = 800
	maxTitle   = 200
)

// payloads yields the forms of an entry that might fit a stanza, fullest first.
func payloads(public *atomstore.Entry, planet string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		e := relayed(public, planet)
		for _, shorten := range []func(*atomstore.Entry){func(*atomstore.Entry) {}, dropContent, dropDetails} {
			shorten(e)
			if payload := marshal(e); relayedSize(payload) <= maxPayload && !yield(payload) {
				return
			}
		}
	}
}

// relayedSize counts quotes as the entities that servers write for them. A payload that grew
// too big on its way would end the link between two servers.
func relayedSize(payload []byte) int {
	return len(payload) + (len("&quot;")-1)*(bytes.Count(payload, []byte(`"`))+bytes.Count(payload, []byte(`'`)))
}

// relayed returns a copy of an entry without what is local, and marked as having passed this planet.
func relayed(public *atomstore.Entry, planet string) *atomstore.Entry {
	e := *public
	e.Links, e.Source.Links = publicLinks(e.Links), publicLinks(e.Source.Links)
	if strings.HasPrefix(e.Source.ID, "file:") {
		e.Source.ID = ""
	}
	// A post must not pass for a notice, which would send the river's subscribers elsewhere.
	e.Categories = slices.DeleteFunc(slices.Clone(e.Categories), func(c atomstore.Category) bool { return c.Scheme == xmlns.Vesper })
	if planet != "" && !slices.Contains(e.Via, planet) {
		e.Via = append(slices.Clip(e.Via), planet)
	}
	return &e
}

func publicLinks(links []atomstore.Link) []atomstore.Link {
	return slices.DeleteFunc(slices.Clone(links), func(l atomstore.Link) bool {
		return l.Rel == xmpp.RelSuccessor || !isPublic(l.Href)
	})
}

// isPublic reports whether an address means the same to others: not a path, a file or a mailbox.
func isPublic(address string) bool {
	u, err := url.Parse(address)
	// A scheme of one letter is a Windows drive.
	return err == nil && len(u.Scheme) > 1 && u.Scheme != "file" && u.Scheme != "mailto" && u.User == nil
}

// dropContent leaves the summary and the links.
func dropContent(e *atomstore.Entry) {
	if e.Summary.HTML == "" {
		e.Summary = e.Excerpt
	}
	if e.Summary.HTML == "" {
		e.Summary = opening(e.Content, maxSummary)
	}
	e.Content, e.Excerpt = atomstore.Text{}, atomstore.Text{}
}

// dropDetails is for an entry whose bulk is elsewhere than in its content.
func dropDetails(e *atomstore.Entry) {
	short := atomstore.Entry{
		ID: e.ID, Title: opening(e.Title, maxTitle), Summary: opening(e.Summary, maxSummary),
		Authors: e.Authors[:min(len(e.Authors), 3)], Published: e.Published, Updated: e.Updated,
		Source: atomstore.Source{Name: e.Source.Name}, Via: e.Via,
	}
	if link := e.Link(); link != "" {
		short.Links = []atomstore.Link{{Rel: "alternate", Href: link}}
	}
	*e = short
}

// opening returns about the first limit bytes of a text's words, without markup.
func opening(t atomstore.Text, limit int) atomstore.Text {
	text := sanitize.Text(t.HTML)
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "")
		if space := strings.LastIndexByte(text, ' '); space > limit/2 {
			text = text[:space]
		}
		text += "…"
	}
	return atomstore.Text{HTML: html.EscapeString(text), Lang: t.Lang}
}
