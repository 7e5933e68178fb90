package xmpp

import (
	"context"
	"crypto/tls"

	"mellium.im/xmpp/jid"
)

// PingDirect logs in over direct TLS, which otherwise only an SRV record leads to, and pings the server.
func PingDirect(ctx context.Context, a Account, address string) error {
	config, err := a.tlsConfig(domain(a.JID))
	if err != nil {
		return err
	}
	raw, err := tls.Dial("tcp", address, config)
	if err != nil {
		return err
	}
	defer raw.Close()
	s, err := a.negotiate(raw, jid.MustParse(a.JID), config)
	if err != nil {
		return err
	}
	c := newConn(s, a.JID, newInbox())
	defer c.close()
	return c.ping(ctx)
}
