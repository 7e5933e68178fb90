package xmpp

import "testing"

func TestParseNode(t *testing.T) {
	for uri, want := range map[string]Node{
		"xmpp:pubsub.example.org?;node=id/9411":                       {"pubsub.example.org", "id/9411"},
		"XMPP:Ann@Example.org?pubsub;action=subscribe;node=urn%3Ax:0": {"ann@example.org", "urn:x:0"},
		"xmpp://me@example.org/pubsub.example.org?;node=a;item=b#c":   {"pubsub.example.org", "a"},
		"xmpp://pubsub.example.org?node=a+b":                          {"pubsub.example.org", "a+b"},
		"xmpp:pubsub.example.org?;node=a%20%3B%23%C3%A9%252F":         {"pubsub.example.org", "a ;#é%2F"},
		"xmpp:pubsub.example.org":                                     {},
		"xmpp:?;node=a":                                               {},
		"xmpp:pub sub?;node=a":                                        {},
		"https://example.org/?;node=a":                                {},
	} {
		got, err := ParseNode(uri)
		if got != want || (err != nil) != (want == Node{}) {
			t.Errorf("%s: got %#v, %v", uri, got, err)
		}
		if again, _ := ParseNode(got.String()); again != got {
			t.Errorf("%s reads back as %#v", got, again)
		}
	}
}
