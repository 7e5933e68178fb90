package xmpp

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"
)

// DirectTLS starts the address of a server that takes TLS from the first byte (XEP-0368).
const DirectTLS = "xmpps://"

const (
	startTLSPort  = "5222"
	directTLSPort = "5223"
	// dialTimeout leaves time for the next endpoint when one is silent.
	dialTimeout = 5 * time.Second
)

type endpoint struct {
	address  string
	direct   bool
	priority uint16
}

// dial connects to the first of the account's endpoints that answers. The domain is config's ServerName.
func (a Account) dial(ctx context.Context, resolver *net.Resolver, config *tls.Config) (net.Conn, error) {
	endpoints, err := a.endpoints(ctx, resolver, config.ServerName)
	for i, e := range endpoints {
		dialer := &net.Dialer{Resolver: resolver}
		if i < len(endpoints)-1 {
			dialer.Timeout = dialTimeout
		}
		dial := dialer.DialContext
		if e.direct {
			direct := &tls.Dialer{NetDialer: dialer, Config: config.Clone()}
			direct.Config.NextProtos, dial = []string{"xmpp-client"}, direct.DialContext
		}
		c, failure := dial(ctx, "tcp", e.address)
		if failure == nil {
			return c, nil
		}
		err = cmp.Or(err, failure)
	}
	return nil, err
}

// endpoints returns where to connect, in order, or why there is nowhere. Mellium's dialer looks up an
// international domain as it is written, and tries port 5223 before the records that a domain has.
func (a Account) endpoints(ctx context.Context, resolver *net.Resolver, domain string) ([]endpoint, error) {
	if a.Server != "" {
		address, direct := strings.CutPrefix(a.Server, DirectTLS)
		if _, _, err := net.SplitHostPort(address); err != nil {
			port := startTLSPort
			if direct {
				port = directTLSPort
			}
			address = net.JoinHostPort(strings.Trim(address, "[]"), port)
		}
		return []endpoint{{address: address, direct: direct}}, nil
	}
	var endpoints []endpoint
	hasRecords := false
	for _, service := range []string{"xmpps-client", "xmpp-client"} {
		// A failed look-up counts as no records (RFC 6120, section 3.2.1).
		_, records, _ := resolver.LookupSRV(ctx, service, "tcp", domain+".")
		for _, r := range records {
			if hasRecords = true; r.Target != "." {
				endpoints = append(endpoints, endpoint{net.JoinHostPort(r.Target, strconv.Itoa(int(r.Port))), service == "xmpps-client", r.Priority})
			}
		}
	}
	switch {
	case !hasRecords:
		return []endpoint{{address: net.JoinHostPort(domain, startTLSPort)}, {address: net.JoinHostPort(domain, directTLSPort), direct: true}}, nil
	case len(endpoints) == 0:
		return nil, errors.New("its SRV records say that the domain has none")
	}
	slices.SortStableFunc(endpoints, func(a, b endpoint) int { return cmp.Compare(a.priority, b.priority) })
	return endpoints, nil
}
