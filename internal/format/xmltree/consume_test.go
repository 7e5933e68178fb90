package xmltree

import (
	"slices"
	"testing"
)

func TestConsume(t *testing.T) {
	var taken []string
	root, err := Consume(`<list xmlns:a="urn:a"> <item><a:x/></item> <item>2</item> <next/> </list>`, func(n *Node) bool {
		if n.Name == "item" {
			taken = append(taken, n.XML())
		}
		return n.Name == "item"
	})
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{`<item xmlns:a="urn:a"><a:x/></item>`, `<item xmlns:a="urn:a">2</item>`}; !slices.Equal(taken, want) {
		t.Errorf("took %q, want %q", taken, want)
	}
	if got, want := root.XML(), `<list xmlns:a="urn:a"> <next/> </list>`; got != want {
		t.Errorf("left %q, want %q", got, want)
	}
}
