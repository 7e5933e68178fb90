package xmltree

import (
	"errors"
	"slices"
	"strings"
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

func TestListHoldsMoreThanATree(t *testing.T) {
	item := "<item>" + strings.Repeat("<b/>", freeNodes/10) + "</item>"
	doc := "<list>" + strings.Repeat(item, 11) + "</list>"
	if _, _, err := Recover(doc); !errors.Is(err, ErrTooMany) {
		t.Fatalf("as a tree: %v", err)
	}
	list, err := RecoverList(doc, func(n *Node) bool { return n.Name == "item" })
	if err != nil {
		t.Fatal(err)
	}
	for _, i := range []int{1, 0} {
		if n := list.Root.Children[i]; n.Children != nil || len(list.Whole(n).Children) != freeNodes/10 {
			t.Errorf("item %d is held, or does not come back whole", i)
		}
	}
}
