package xmpp

import (
	"context"
	"crypto/tls"

	"mellium.im/xmpp/jid"
)

// PingDirect logs in over direct TLS, which otherwise only an SRV record leads to, and pings the server.
func PingDirect(ctx context.Context, a Account, address string) error {
	config, err := a.tlsConfig(jid.MustParse(a.JID).Domainpart())
	if err != nil {
		return err
	}
	raw, err := tls.Dial("tcp", address, config)
	if err != nil {
		return err
	}
	defer raw.Close()
	session, s, err := a.negotiate(raw, jid.MustParse(a.JID), config)
	if err != nil {
		return err
	}
	c := newConn(session, s, newInbox())
	defer c.close()
	return c.ping(ctx)
}
