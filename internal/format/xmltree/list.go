package xmltree

// A List is a document whose tree may be too large to hold, but whose items are not. A tree takes
// up to 50 times the memory of its text, so the items of a long document are left without their
// children, and [List.Whole] reads them again one at a time.
type List struct {
	Root *Node

	doc      string
	settings settings // that made Root
	again    *parser  // that Whole moves through the document
}

// longDocument is the size above which a List holds only one item whole.
const longDocument = 1 << 20

// RecoverList is Recover for a document that is a list. isItem sees an element's name and its
// ancestors, and must accept no element within another.
func RecoverList(doc string, isItem func(*Node) bool) (*List, error) {
	if len(doc) <= longDocument {
		isItem = nil
	}
	p, _, err := recoverWith(doc, settings{isItem: isItem})
	if err != nil {
		return nil, err
	}
	return &List{Root: p.root, doc: p.doc, settings: p.settings}, nil
}

// Whole returns an element of the list with all that it holds. Ask for the items in the document's
// order, since going back means reading from the start.
func (l *List) Whole(n *Node) *Node {
	if n.item == 0 {
		return n
	}
	if l.again == nil || l.again.items > n.item {
		l.again = newParser(l.doc, l.settings)
	}
	for l.again.items < n.item && l.again.step() {
	}
	return l.again.lastItem
}

// empty takes the children from an item that has just ended.
func (p *parser) empty(item *Node) {
	p.lastItem = new(*item)
	p.items++
	p.room += descendants(item)
	item.Children, item.item = nil, p.items
}

func descendants(n *Node) int {
	count := len(n.Children)
	for _, c := range n.Children {
		count += descendants(c)
	}
	return count
}
