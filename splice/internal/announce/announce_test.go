package announce

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/test/xmpptest"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
	"github.com/vesper-planet/vesper/splice/internal/feeds"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A planet publishes to a server, and a stranger reads what it published.
type planet struct {
	*testing.T
	Options
	server         *xmpptest.Server
	client, reader *xmpp.Client
	memo           Memo
	content        string
	deleted        []string
	loaded         []string
}

// items reads "a b:2" as the entries a and b, the latter in its second revision.
func (p *planet) items(list string) (items []Item) {
	for word := range strings.FieldsSeq(list) {
		key, revision, _ := strings.Cut(word, ":")
		items = append(items, Item{Key: key, Revision: uint64(len(revision)), Load: func() (*atomstore.Entry, error) {
			if p.loaded = append(p.loaded, word); key == "unreadable" {
				return nil, errors.New("disk fault")
			}
			return &atomstore.Entry{
				ID: "urn:post:" + key, Title: atomstore.Text{HTML: word}, Content: atomstore.Text{HTML: p.content},
				Links: []atomstore.Link{{Rel: "alternate", Href: "https://example.org/" + key}},
			}, nil
		}})
	}
	return items
}

func (p *planet) try(c *xmpp.Client, resources, river string) error {
	p.loaded = nil
	p.Exists = func(key string) bool { return !slices.Contains(p.deleted, key) }
	memo, failure := Publish(p.Context(), c, p.Options, p.items(resources), p.items(river), p.memo)
	saved, err := json.Marshal(memo)
	must(p, err)
	p.memo = Memo{}
	must(p, json.Unmarshal(saved, &p.memo))
	return failure
}

// publish also checks that nothing is left to do: a client with no account fails as soon as it is used.
func (p *planet) publish(resources, river string) (loaded string) {
	p.Helper()
	must(p, p.try(p.client, resources, river))
	loaded = strings.Join(p.loaded, " ")
	must(p, p.try(xmpp.NewClient(xmpp.Account{}, nil), resources, river))
	return loaded
}

func (p *planet) read(n xmpp.Node) (entries []*atomstore.Entry, err error) {
	items, _, err := p.reader.Items(p.Context(), n)
	for _, item := range items {
		e, err := atomstore.Unmarshal([]byte(item.Payload))
		must(p, err)
		entries = append(entries, e)
	}
	return entries, err
}

// holds checks a node's titles, in sorted order. A notice shows as the address that it names.
func (p *planet) holds(n xmpp.Node, want string) {
	p.Helper()
	entries, err := p.read(n)
	var titles []string
	if errors.Is(err, xmpp.ErrNotFound) {
		titles, err = []string{"no node"}, nil
	}
	must(p, err)
	for _, e := range entries {
		switch {
		case len(e.Links) > 0 && e.Links[0].Rel == xmpp.RelSuccessor:
			titles = append(titles, e.Links[0].Href)
		case len(e.Categories) > 0:
			titles = append(titles, e.Categories[0].Term+" "+e.Link())
		default:
			titles = append(titles, e.Title.HTML)
		}
	}
	slices.Sort(titles)
	if got := strings.Join(titles, " "); got != want {
		p.Fatalf("%s holds %q, want %q", n, got, want)
	}
}

func (p *planet) node(key string) xmpp.Node { return NodeOf(p.Options, key) }

func (p *planet) river() xmpp.Node {
	n, err := p.River()
	must(p, err)
	return n
}

var stories = []struct {
	name string
	tell func(p *planet)
}{
	{"new, edited and deleted", func(p *planet) {
		p.publish("a b", "")
		p.holds(p.node("a"), "a")
		if loaded := p.publish("a:2 b", ""); loaded != "a:2" {
			p.Errorf("loaded %q", loaded)
		}
		p.holds(p.node("a"), "a:2")
		p.publish("a:2", "")
		p.holds(p.node("b"), "no node")
	}},
	{"node of a former account", func(p *planet) {
		p.publish("a", "")
		for range maxFailures {
			if p.try(p.reader, "", "") == nil {
				p.Fatal("a stranger deleted the node, or gave up early")
			}
		}
		must(p, p.try(p.reader, "", ""))
	}},
	{"lost memo, and lost node", func(p *planet) {
		p.publish("a", "")
		p.memo = Memo{}
		p.publish("a", "")
		must(p, p.client.Delete(p.Context(), p.node("a")))
		p.publish("a:2", "")
		p.holds(p.node("a"), "a:2")
	}},
	{"moved, moved back and deleted", func(p *planet) {
		p.RiverNode = "moving"
		p.publish("a", "b a")
		first, river := p.node("a"), p.river()
		p.Service = xmpptest.OtherService
		second := p.node("a")
		p.publish("a", "b a")
		p.holds(second, "a")
		p.holds(first, "a "+second.String())
		p.deleted = []string{"b"}
		p.publish("a", "a")
		p.holds(river, "a "+p.river().String())
		p.Service = xmpptest.Service
		p.publish("a:2", "a")
		p.holds(first, "a:2")
		p.holds(second, "a "+first.String())
		p.publish("", "")
		p.holds(first, "no node")
		p.holds(second, "no node")
	}},
	{"no notice before the new node works", func(p *planet) {
		p.publish("a", "")
		first := p.node("a")
		p.Service = "nobody@" + xmpptest.Domain
		if p.try(p.client, "a", "") == nil {
			p.Error("published to a service that does not exist")
		}
		p.holds(first, "a")
	}},
	{"service unset", func(p *planet) {
		p.publish("a b c", "")
		a, b, c := p.node("a"), p.node("b"), p.node("c")
		p.Service, p.deleted = "", []string{"c"}
		p.publish("a", "")
		p.holds(a, "a node-closed https://example.org/a")
		p.holds(b, "b node-closed ")
		p.holds(c, "no node")
	}},
	{"river", func(p *planet) {
		p.Service, p.RiverNode = "", "xmpp:"+xmpptest.Service+"?;node=river"
		if loaded := p.publish("", "c b a"); loaded != "a b c" {
			p.Errorf("sent in the order %q", loaded)
		}
		p.publish("", "d c:2")
		p.holds(p.river(), "a b c:2 d")
		must(p, p.client.Retract(p.Context(), p.river(), "b"))
		p.deleted = []string{"a", "b", "d"}
		p.publish("", "c:2")
		p.holds(p.river(), "c:2")
	}},
	{"river on the account's own microblog", func(p *planet) {
		p.RiverNode = "xmpp:" + xmpptest.Publisher + "@" + xmpptest.Domain + "?;node=urn:xmpp:microblog:0"
		p.publish("", "b a")
		p.holds(p.river(), "a b")
	}},
	{"too big", func(p *planet) {
		// The second is within the limit as written here, but not as the servers write it.
		for i, content := range []string{strings.Repeat("<p>word</p>", 30_000), "<p>word</p>" + strings.Repeat(`"`, 190_000)} {
			p.content = content
			key := fmt.Sprint("big", i)
			p.publish(key, "")
			entries, err := p.read(p.node(key))
			must(p, err)
			if e := entries[0]; e.Content.HTML != "" || !strings.HasPrefix(e.Summary.HTML, "word ") || e.Link() == "" {
				p.Errorf("got %.300v", e)
			}
		}
	}},
	{"text titles and XHTML content", func(p *planet) {
		p.content = `<p>One<br>&amp; "two"</p>`
		p.publish("a:<em>x</em>&amp;y", "")
		items, _, err := p.reader.Items(p.Context(), p.node("a"))
		must(p, err)
		type text struct {
			Type  string `xml:"type,attr"`
			Text  string `xml:",chardata"`
			Inner string `xml:"http://www.w3.org/1999/xhtml div>p"`
		}
		var got struct {
			Title   text   `xml:"title"`
			Content []text `xml:"content"`
		}
		must(p, xml.Unmarshal([]byte(items[0].Payload), &got))
		if fmt.Sprint(got) != `{{text a:x&y } [{text One & "two" } {xhtml  One& "two"}]}` {
			p.Errorf("got %v of %s", got, items[0].Payload)
		}

		// The deepest XHTML must be read back from disk, and what is deeper goes as HTML.
		for _, levels := range []int{maxDepth - 1, 200} {
			p.content = strings.Repeat("<div>", levels) + "deep" + strings.Repeat("</div>", levels)
			key := fmt.Sprint("deep", levels)
			p.publish(key, "")
			items, _, err = p.reader.Items(p.Context(), p.node(key))
			if err != nil || len(items) != 1 || strings.Contains(items[0].Payload, "xhtml") != (levels < maxDepth) {
				p.Errorf("%d levels: %.300v, %v", levels, items, err)
			}
		}
	}},
	{"one failure costs only itself", func(p *planet) {
		if err := p.try(p.client, "unreadable a", ""); err == nil || !strings.Contains(err.Error(), "disk fault") {
			p.Errorf("error %v", err)
		}
		p.holds(p.node("a"), "a")
	}},
	{"what was not sent goes next time", func(p *planet) {
		p.publish("a b", "")
		p.server.Stop()
		if err := p.try(p.server.Client(p, xmpptest.Publisher), "a:2 c", ""); !errors.Is(err, xmpp.ErrOffline) {
			p.Errorf("error %v", err)
		}
		p.server.Restart(p)
		p.publish("a:2 c", "")
		p.holds(p.node("a"), "a:2")
		p.holds(p.node("b"), "no node")
		p.holds(p.node("c"), "c")
	}},
}

func TestStories(t *testing.T) {
	xmpptest.Each(t, func(t *testing.T, s *xmpptest.Server) {
		client, reader := s.Client(t, xmpptest.Publisher), s.Client(t, "reader")
		for _, story := range stories {
			t.Run(story.name, func(t *testing.T) {
				// All use the same keys on one service, as different planets.
				o := Options{Service: xmpptest.Service, Planet: "urn:planet:" + story.name}
				story.tell(&planet{T: t, Options: o, server: s, client: client, reader: reader})
			})
		}
	})
}

func TestBadOptions(t *testing.T) {
	for want, o := range map[string]Options{
		"xmpp_publish_service: ":      {Service: "https://pubsub.example.org/"},
		"xmpp_publish_node: it needs": {RiverNode: "news"},
		"xmpp_publish_node: no node":  {RiverNode: "xmpp:pubsub.example.org"},
	} {
		if _, err := Publish(t.Context(), nil, o, nil, nil, Memo{}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%+v: error %v, want %q", o, err, want)
		}
	}
}

func TestNothingPrivateIsSent(t *testing.T) {
	people := []atomstore.Person{{Name: "Ann", Email: "ann@secret.example", URI: "mailto:ann@secret.example"}, {Name: "bo@secret.example", Email: "bo@secret.example"}}
	e := &atomstore.Entry{
		ID: "urn:post:1", Authors: people, Contributors: people, Place: time.Unix(1e9, 0), Marks: atomstore.Backlog,
		Record: "<secret/>", Origin: "xmpp:secret.example?;node=n", Via: []string{"urn:planet:first"},
		Links:  []atomstore.Link{{Rel: xmpp.RelSuccessor, Href: "xmpp:secret.example?;node=n"}},
		Source: atomstore.Source{Address: "secret/feed.atom", Feed: atomstore.Feed{Authors: people, Links: []atomstore.Link{{Rel: "self", Href: "file:///secret"}}}},
	}
	e.Source.ID = "file:///secret"
	source := &catalog.Source{Settings: catalog.Settings{Address: e.Source.Address, Name: "Ann's notes"}}
	before := string(atomstore.Marshal(e))
	for payload := range payloads(feeds.Public(e, source, ""), "urn:planet:second") {
		got, err := atomstore.Unmarshal(payload)
		must(t, err)
		if strings.Contains(string(payload), "secret") || !got.Place.IsZero() || got.Marks != 0 || !got.Updated.Equal(e.Place) ||
			got.Authors[0].Name != "Ann" || !slices.Equal(got.Via, []string{"urn:planet:first", "urn:planet:second"}) {
			t.Errorf("sent %s", payload)
		}
	}
	if string(atomstore.Marshal(e)) != before {
		t.Error("the stored entry was modified")
	}
}

func TestBulkOutsideTheContent(t *testing.T) {
	long := atomstore.Text{HTML: strings.Repeat("é&amp;", 100_000)}
	sent := slices.Collect(payloads(&atomstore.Entry{ID: "urn:post:1", Title: long, Summary: long}, "urn:planet"))
	if len(sent) != 1 || len(sent[0]) > 10_000 {
		t.Errorf("%d forms: %.200s", len(sent), sent)
	}
}
