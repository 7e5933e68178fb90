package fetch

import (
	"net/netip"
	"slices"
	"strings"
)

// reserved lists the ranges off the public internet that netip has no method for.
var reserved = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),      // this network
	netip.MustParsePrefix("100.64.0.0/10"),  // carrier-grade NAT
	netip.MustParsePrefix("192.0.0.0/24"),   // protocol assignments
	netip.MustParsePrefix("198.18.0.0/15"),  // benchmarking
	netip.MustParsePrefix("240.0.0.0/4"),    // future use
	netip.MustParsePrefix("::/96"),          // IPv4-compatible
	netip.MustParsePrefix("64:ff9b:1::/48"), // local NAT64
	netip.MustParsePrefix("fec0::/10"),      // site-local
}

// These ranges carry an IPv4 address, and lead to it.
var (
	nat64     = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour = netip.MustParsePrefix("2002::/16")
)

// isPrivate is the default for Options.Private.
func isPrivate(address netip.AddrPort) bool {
	a := address.Addr().Unmap().WithZone("")
	switch b := a.As16(); {
	case nat64.Contains(a):
		a = netip.AddrFrom4([4]byte(b[12:]))
	case sixToFour.Contains(a):
		a = netip.AddrFrom4([4]byte(b[2:6]))
	}
	return !a.IsGlobalUnicast() || a.IsPrivate() || slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(a) })
}

var localDomains = []string{"localhost", "local", "localdomain", "internal", "intranet", "lan", "home", "corp", "arpa"}

// isLocalName reports whether a name cannot be a public host's. A last label that starts with a
// digit makes it a number, such as 127.1, which a proxy may read as an address.
func isLocalName(name string) bool {
	name = strings.TrimRight(name, ".")
	dot := strings.LastIndexByte(name, '.')
	last := name[dot+1:]
	return dot < 0 || (last[0] >= '0' && last[0] <= '9') || slices.Contains(localDomains, last)
}
