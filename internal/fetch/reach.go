package fetch

import (
	"context"
	"slices"
	"strings"
)

// IsPrivate reports whether a web address names a host that a public document may not lead to.
func (c *Client) IsPrivate(ctx context.Context, address string) bool {
	u, err := parseAddress(address)
	if err != nil || strings.HasPrefix(address, "xmpp:") {
		return false // no request will be made to it
	}
	addresses := c.network.addresses(ctx, u)
	return slices.ContainsFunc(addresses, c.network.isPrivate) || len(addresses) == 0 && isLocalName(hostname(u))
}
