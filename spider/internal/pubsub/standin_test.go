package pubsub

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/xmpptest"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

// A standIn is a service with one node, which does what XEP-0060 allows and the real servers leave undone.
type standIn struct {
	// pageSize, if set, cuts every list. fromEnd starts with the last page, and noCount leaves out the total.
	pageSize         int
	fromEnd, noCount bool
	// stuck sends the first page whichever is asked for.
	stuck bool
	// noDisco refuses to list IDs, and noMax ignores max_items.
	noDisco, noMax bool
	capacity       int

	mu            sync.Mutex
	ids           []string // oldest first
	subscriptions []string // a new one for each request, as Openfire makes them
	subscribed    int
}

type request struct {
	XMLName   xml.Name
	Subscribe *struct {
		JID string `xml:"jid,attr"`
	} `xml:"subscribe"`
	Unsubscribe   *subID    `xml:"unsubscribe"`
	Subscriptions *struct{} `xml:"subscriptions"`
	Items         struct {
		subID
		Max  int `xml:"max_items,attr"`
		Item []struct {
			ID string `xml:"id,attr"`
		} `xml:"item"`
	} `xml:"items"`
	After  string `xml:"set>after"`
	Before string `xml:"set>before"`
}

type subID struct {
	SubID string `xml:"subid,attr"`
}

func refusal(condition, detail string) (string, bool) {
	return `<` + condition + ` xmlns="urn:ietf:params:xml:ns:xmpp-stanzas"/><` + detail + ` xmlns="http://jabber.org/protocol/pubsub#errors"/>`, true
}

func each(format string, values []string) (all string) {
	for _, v := range values {
		all += strings.ReplaceAll(format, "$", v)
	}
	return all
}

func (s *standIn) answer(content []byte, jid string) (string, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var r request
	if xml.Unmarshal(content, &r) != nil {
		return refusal("bad-request", "malformed")
	}
	wrap := func(inner string) (string, bool) {
		return fmt.Sprintf(`<%s xmlns=%q>%s</%[1]s>`, r.XMLName.Local, r.XMLName.Space, inner), false
	}
	subscription := `<subscription jid="` + jid + `" subscription="subscribed" subid="$"/>`
	switch {
	case strings.HasSuffix(r.XMLName.Space, "#info"):
		return wrap(fmt.Sprintf(`<x xmlns="jabber:x:data"><field var="pubsub#max_items"><value>%d</value></field></x>`, s.capacity))
	case r.XMLName.Local == "query" && s.noDisco:
		return refusal("service-unavailable", "unsupported")
	case r.XMLName.Local == "query":
		ids, set := s.page(s.ids, r)
		return wrap(each(`<item jid="`+xmpptest.StandIn+`" name="$"/>`, ids) + set)
	case r.Subscribe != nil:
		s.subscribed++
		s.subscriptions = append(s.subscriptions, fmt.Sprint("sub", 100-s.subscribed))
		return wrap(each(subscription, s.subscriptions[len(s.subscriptions)-1:]))
	case r.Subscriptions != nil:
		return wrap("<subscriptions>" + each(subscription, s.subscriptions) + "</subscriptions>")
	case r.Unsubscribe != nil && r.Unsubscribe.SubID == "", r.Unsubscribe == nil && r.Items.SubID == "" && len(s.subscriptions) > 1:
		return refusal("bad-request", "subid-required")
	case r.Unsubscribe != nil:
		s.subscriptions = slices.DeleteFunc(s.subscriptions, func(id string) bool { return id == r.Unsubscribe.SubID })
		return "", false
	case r.Items.SubID != "" && !slices.Contains(s.subscriptions, r.Items.SubID):
		return refusal("not-acceptable", "invalid-subid")
	}
	ids := s.ids
	if len(r.Items.Item) > 0 {
		ids = nil
		for _, it := range r.Items.Item {
			ids = append(ids, it.ID)
		}
	} else if r.Items.Max > 0 && !s.noMax {
		ids = ids[max(0, len(ids)-r.Items.Max):]
	}
	ids, set := s.page(ids, r)
	return wrap(`<items node="n">` + each(`<item id="$">`+post("$", "$")+`</item>`, ids) + "</items>" + set)
}

func (s *standIn) page(all []string, r request) (ids []string, set string) {
	if s.pageSize == 0 || len(all) <= s.pageSize {
		return all, ""
	}
	from, to := 0, s.pageSize
	switch {
	case s.stuck:
	case r.After != "":
		from = slices.Index(all, r.After) + 1
		to = from + s.pageSize
	case r.Before != "":
		to = slices.Index(all, r.Before)
		from = to - s.pageSize
	case s.fromEnd:
		from, to = len(all)-s.pageSize, len(all)
	}
	if ids = all[max(0, from):min(to, len(all))]; len(ids) > 0 {
		set = fmt.Sprintf("<first>%s</first><last>%s</last>", ids[0], ids[len(ids)-1])
	}
	if !s.noCount {
		set += fmt.Sprintf("<count>%d</count>", len(all))
	}
	return ids, `<set xmlns="http://jabber.org/protocol/rsm">` + set + "</set>"
}

func (s *standIn) holds(ids string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ids = strings.Fields(ids)
}

// hasSubscriptions sets those that are given, after it has checked their number.
func (s *standIn) hasSubscriptions(t *testing.T, want int, next ...string) (requests int) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.subscriptions) != want {
		t.Fatalf("subscriptions %q, want %d", s.subscriptions, want)
	}
	if next != nil {
		s.subscriptions = next
	}
	return s.subscribed
}

func TestStandIns(t *testing.T) {
	t.Parallel()
	server := xmpptest.Start(t, xmpptest.Prosody)
	follow := func(t *testing.T, s *standIn) *follower {
		f := newFollower(t, server, xmpp.Node{Service: xmpptest.StandIn, Name: "n"})
		server.Play(t, func(request []byte) (string, bool) { return s.answer(request, f.account+"@"+xmpptest.Domain) })
		return f
	}

	for name, s := range map[string]*standIn{
		"IDs":                     {pageSize: 3},
		"IDs, from the end":       {pageSize: 3, fromEnd: true},
		"IDs, with no count":      {pageSize: 3, noCount: true},
		"items":                   {pageSize: 3, noDisco: true},
		"items, one at a time":    {pageSize: 1, noDisco: true, noMax: true},
		"items, with no shortcut": {pageSize: 3, noMax: true, fromEnd: true, noCount: true},
	} {
		t.Run("pages of "+name, func(t *testing.T) {
			f := follow(t, s)
			s.holds("a b c d e f g")
			f.has("a b c d e f g")
			if first := f.last.Entries[0].ID; first != "urn:post:g" || len(f.last.Problems) > 0 {
				t.Errorf("the newest is %s; problems %q", first, f.last.Problems)
			}
			s.holds("b c e f g h i") // a has aged out, and d is retracted
			f.has("a b c e f g h i")
		})
	}

	t.Run("a service that cuts its list and does not page", func(t *testing.T) {
		s := &standIn{pageSize: 3, stuck: true}
		f := follow(t, s)
		s.holds("a b c")
		f.has("a b c")
		s.holds("a c d e")
		if f.has("a b c d e"); !strings.Contains(fmt.Sprint(f.last.Problems), "does not page") {
			t.Errorf("problems %q", f.last.Problems)
		}
	})

	t.Run("a node below its max_items has not aged", func(t *testing.T) {
		s := &standIn{capacity: 4}
		f := follow(t, s)
		for _, step := range [][2]string{{"a b c", "a b c"}, {"b c d", "b c d"}, {"c d e f", "b c d e f"}} {
			s.holds(step[0])
			f.has(step[1])
		}
	})

	t.Run("multiple subscriptions", func(t *testing.T) {
		s := new(standIn)
		f := follow(t, s)
		s.holds("a b")
		for range 5 {
			f.has("a b")
			s.hasSubscriptions(t, 1)
		}
		if requests := s.hasSubscriptions(t, 1, []string{}...); requests > 2 {
			t.Errorf("subscribed %d times", requests)
		}
		f.has("a b") // the service has forgotten it
		s.hasSubscriptions(t, 1, "x", "y", "z")

		// The first release kept no subid, and left a subscription behind on each run.
		f.memo.Subscription = xmpp.Subscription{}
		f.has("a b")
		f.has("a b")
		s.hasSubscriptions(t, 1, "x", "y")
		must(t, Unsubscribe(t.Context(), server.Client(t, f.account), f.memo))
		s.hasSubscriptions(t, 0)
	})
}
