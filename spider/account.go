package spider

// An XMPPAccount is the account through which xmpp: sources are followed. It should be used for
// nothing else: a run takes its offline messages. docs/xmpp.md has more.
type XMPPAccount struct {
	// JID is an address such as planet@example.org.
	JID      string
	Password string
	// Server is host:port. If it is empty, the SRV records of the JID's domain are used.
	Server string
	// CAFile holds the certificates to trust in place of the system's.
	CAFile string
}
