package pubsub

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

var (
	here  = xmpp.Node{Service: "pubsub.example.org", Name: "here"}
	there = xmpp.Node{Service: "pubsub.example.org", Name: "there"}
)

// listing reads "a b:2" as the items a and b, the latter edited.
func listing(text string) (items []xmpp.Item) {
	for word := range strings.FieldsSeq(text) {
		id, _, _ := strings.Cut(word, ":")
		items = append(items, xmpp.Item{ID: id, Payload: post(id, word)})
	}
	return items
}

func TestRetractedOrAgedOut(t *testing.T) {
	for _, c := range []struct{ name, lists, deleted string }{
		{"after a survivor", "a b c | a c d", "b"},
		{"the oldest, with nothing new", "a b c | b c", "a"},
		{"the oldest, with something new", "a b c | b c d", ""},
		{"shrunk from its old end", "a b c | c d", "a b"},
		{"shrunk elsewhere too", "a b c d | b d e", "c"},
		{"the three oldest of twelve", "a b c d e f g h i j k l | d e f g h i j k l", "a b c"},
		{"and a new one", "a b c d e f g h i j k l | d e f g h i j k l m", "a b c"},
		{"with room to spare", "a b c d | c d | d e", "a b c"},
		{"after an edit that became the newest", "a b c | c a:2 d", ""},
		{"all replaced", "a b | c d", ""},
		{"one at a time", "a | b | c", ""},
		{"emptied", "a | b | ", "b"},
		{"purged and used again", "a b c | d | e", "a b c"},
		{"a node that has been full", "a b c | b c d | d e", ""},
		{"that, with nothing new", "a b c | b c d | c d", "b"},
		{"a node that may be full", "a b c d e f g h i j | c d e f g h i j k", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			var m Memo
			var deleted []string
			for list := range strings.SplitSeq(c.lists, "|") {
				r := newReading(nil, here, m, Options{})
				r.list(listing(list), true)
				b, next, _ := r.result()
				m, deleted = next, append(deleted, b.Deleted...)
			}
			slices.Sort(deleted)
			if got := strings.ReplaceAll(strings.Join(deleted, " "), "urn:post:", ""); got != c.deleted {
				t.Errorf("deleted %q, want %q", got, c.deleted)
			}
		})
	}
}

// An event tells of a new item, and not always of the one that made room for it.
func TestRetractedOrAgedOutAfterEvents(t *testing.T) {
	for _, c := range []struct {
		name, events, list string
		capacity           int
		deleted            string
	}{
		{"one made room, and another was retracted", "+f -c", "b d e f", 5, "c"},
		{"that, on a node of unknown size", "+f -c", "b d e f", 0, "c"},
		{"the oldest went unannounced from a node with room", "+f -c", "b d e f", 9, "a c"},
		{"it has shrunk, and the last item comes at login", "+f", "d e f", 0, "a b c"},
	} {
		r := following("a b c d e")
		for event := range strings.FieldsSeq(c.events) {
			if id, added := strings.CutPrefix(event, "+"); added {
				r.event(xmpp.Event{Items: listing(id)})
			} else {
				r.event(xmpp.Event{Retracted: []string{event[1:]}})
			}
		}
		r.capacity = c.capacity
		r.list(listing(c.list), true)
		b, _, _ := r.result()
		if got := strings.ReplaceAll(strings.Join(slices.Sorted(slices.Values(b.Deleted)), " "), "urn:post:", ""); got != c.deleted {
			t.Errorf("%s: deleted %q, want %q", c.name, got, c.deleted)
		}
	}
}

func following(list string) *reading {
	r := newReading(nil, here, Memo{Address: here.String()}, Options{})
	r.list(listing(list), true)
	return newReading(nil, here, r.memo, Options{})
}

func TestPartialListDeletesNothing(t *testing.T) {
	r := following("a b c")
	r.list(listing("a"), false)
	if b, m, _ := r.result(); len(b.Deleted) != 0 || len(m.Items) != 3 {
		t.Errorf("got %+v and %+v", b, m)
	}
}

func TestEntryHeldByTwoItems(t *testing.T) {
	r := following("a")
	r.event(xmpp.Event{Items: []xmpp.Item{{ID: "again", Payload: post("a", "a2")}}})
	r.event(xmpp.Event{Retracted: []string{"a"}})
	if b, _, _ := r.result(); len(b.Deleted) != 0 || len(b.Entries) != 1 {
		t.Errorf("got %+v", b)
	}
}

// Neither Prosody nor ejabberd ever sends these.
func TestRedirects(t *testing.T) {
	notFound := &xmpp.Refusal{Condition: "item-not-found"}
	for name, c := range map[string]struct {
		event            xmpp.Event
		items, subscribe error
		successor        string
	}{
		"in a deletion":        {xmpp.Event{Deleted: true, Redirect: there.String()}, notFound, nil, there.String()},
		"gone":                 {items: &xmpp.Refusal{Condition: "gone", Location: there.String()}, successor: there.String()},
		"redirect":             {items: notFound, subscribe: &xmpp.Refusal{Condition: "redirect", Location: there.String()}, successor: there.String()},
		"gone with no address": {items: &xmpp.Refusal{Condition: "gone"}},
	} {
		r := following("a")
		r.event(c.event)
		must(t, r.refused(c.items, c.subscribe))
		if b, m, _ := r.result(); m.Successor != c.successor || b.Snapshot != (c.successor == "") || m.Gone != b.Snapshot {
			t.Errorf("%s: got %+v and %+v", name, b, m)
		}
	}
}

func TestNotices(t *testing.T) {
	for markup, want := range map[string]struct{ entries, problems int }{
		`<link rel="successor-version" href="https://example.org/2"/>`:                         {1, 0},
		`<link rel="successor-version" href="` + there.String() + `;item=2"/>`:                 {1, 0},
		`<category scheme="https://github.com/vesper-planet/vesper/ns/1" term="node-closed"/>`: {0, 1},
	} {
		r := following("a")
		r.event(xmpp.Event{Items: []xmpp.Item{{ID: "n", Payload: strings.Replace(post("n", "n"), "<title>", markup+"<title>", 1)}}})
		if b, m, _ := r.result(); m.Successor != "" || len(b.Entries) != want.entries || len(b.Problems) != want.problems {
			t.Errorf("%s: got %+v and %+v", markup, b, m)
		}
	}
}

func FuzzPayload(f *testing.F) {
	for _, name := range []string{"movim", "libervia"} {
		sample, err := os.ReadFile("testdata/" + name + ".xml")
		must(f, err)
		f.Add(string(sample))
	}
	f.Add(movedTo(there))
	f.Add(`<deleted-entry xmlns="http://purl.org/atompub/tombstones/1.0" ref="urn:post:x"/>`)
	f.Fuzz(func(t *testing.T, payload string) {
		r := following("")
		r.list(append(listing("before"), xmpp.Item{ID: "x", Payload: payload}, listing("after")[0]), true)
		b, m, _ := r.result()
		for _, e := range b.Entries {
			if e.ID == "" || e.Origin != here.String() {
				t.Errorf("entry %+v", e)
			}
		}
		if len(b.Entries) == 0 || b.Entries[0].ID != "urn:post:after" {
			t.Errorf("the next item was lost: %+v", b)
		}
		if n, err := xmpp.ParseNode(m.Successor); m.Successor != "" && (err != nil || n.String() != m.Successor) {
			t.Errorf("successor %q: %v", m.Successor, err)
		}
	})
}

func TestBatchesFitAStanza(t *testing.T) {
	m := Memo{Items: []item{{ID: "a", Size: 50 << 10}, {ID: "b", Size: 50 << 10}, {ID: "c", Size: 50 << 10}, {ID: "big", Size: 250 << 10}, {ID: "d", Size: 512}}}
	if got := fmt.Sprint(m.batches(strings.Fields("a b c big d new newer"))); got != "[[a b] [c] [big] [d] [new] [newer]]" {
		t.Errorf("got %s", got)
	}
}
