package xmpp

import "net"

// SetResolver must be called before the client is used.
func (c *Client) SetResolver(r *net.Resolver) { c.resolver = r }
