package xmltree

import (
	"sync"
	"unsafe"
)

// A loan is room for the tree of a small document, such as a stored entry. A run may read very many.
type loan struct {
	nodes    [96]Node
	pointers [96]*Node
	attrs    [32]Attr
	text     [32 << 10]byte
}

var loans = sync.Pool{New: func() any { return new(loan) }}

// Borrow is Parse for a tree that lasts only until use returns. Of all that it holds, use may keep
// the texts and the attributes' values, which are copies.
func Borrow(doc []byte, use func(root *Node) error) error {
	l := loans.Get().(*loan)
	root, err := parseStrictly(unsafe.String(unsafe.SliceData(doc), len(doc)), settings{loan: l})
	if err == nil {
		err = use(root)
	}
	clear(l.nodes[:])
	clear(l.pointers[:])
	clear(l.attrs[:])
	loans.Put(l)
	return err
}
