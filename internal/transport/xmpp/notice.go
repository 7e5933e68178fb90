package xmpp

// Prosody and ejabberd drop the redirect from a node's deletion, and tell nobody who is offline.
// So a node that is given up stays, and holds a notice: an Atom entry that other clients show as a post.
const (
	// RelSuccessor is the relation of the link by which a notice names the new node.
	RelSuccessor = "successor-version"
	// TermClosed, in Vesper's namespace as the scheme, is the category of a notice that names none.
	TermClosed = "node-closed"
)
