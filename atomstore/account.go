package atomstore

// An XMPPAccount is the login through which a store's entries are shared: spider follows xmpp:
// sources with it, and splice publishes. It should be used for nothing else, since a run takes
// its offline messages. docs/xmpp.md has more.
type XMPPAccount struct {
	// JID is an address such as planet@example.org.
	JID      string
	Password string
	// Server is host:port. If it is empty, the SRV records of the JID's domain are used.
	Server string
	// CAFile holds the certificates to trust in place of the system's.
	CAFile string
}
