package xmpp_test

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"net/netip"
	"strings"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/vesper-planet/vesper/internal/test/xmpptest"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

// zone returns a resolver that knows these SRV records, and one host, on loopback. It opens no socket.
func zone(t *testing.T, records map[string]dnsmessage.SRVResource) *net.Resolver {
	answer := func(c net.Conn) {
		defer c.Close()
		var size uint16
		var m dnsmessage.Message
		_ = binary.Read(c, binary.BigEndian, &size)
		if query, _ := io.ReadAll(io.LimitReader(c, int64(size))); m.Unpack(query) != nil {
			return
		}
		q := m.Questions[0]
		m.Response, m.Authoritative, m.Additionals = true, true, nil
		header := dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class}
		switch srv, ok := records[q.Name.String()]; {
		case ok:
			m.Answers = []dnsmessage.Resource{{Header: header, Body: &srv}}
		case q.Type == dnsmessage.TypeSRV:
			m.RCode = dnsmessage.RCodeNameError
		case q.Name.String() != "host.test.":
			t.Errorf("looked for %s, which no record names", q.Name)
		case q.Type == dnsmessage.TypeA:
			m.Answers = []dnsmessage.Resource{{Header: header, Body: &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}}}}
		}
		packed, _ := m.Pack()
		_, _ = c.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(packed))), packed...))
	}
	return &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		go answer(far)
		return near, nil
	}}
}

func TestSRV(t *testing.T) {
	t.Parallel()
	t.Run("ASCII", func(t *testing.T) { connectBySRV(t, xmpptest.Domain, xmpptest.Domain) })
	t.Run("international", func(t *testing.T) { connectBySRV(t, "bücher.test", "xn--bcher-kva.test") })
}

func connectBySRV(t *testing.T, domain, ascii string) {
	startTLS, direct := "_xmpp-client._tcp."+ascii+".", "_xmpps-client._tcp."+ascii+"."
	s := xmpptest.StartAs(t, xmpptest.Prosody, domain)
	at := func(address string, priority uint16) dnsmessage.SRVResource {
		return dnsmessage.SRVResource{Target: dnsmessage.MustNewName("host.test."), Port: netip.MustParseAddrPort(address).Port(), Priority: priority}
	}
	none := dnsmessage.SRVResource{Target: dnsmessage.MustNewName(".")}
	trap, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer trap.Close()
	go func() {
		if c, err := trap.Accept(); err == nil {
			t.Error("connected against the order of the records")
			c.Close()
		}
	}()

	for name, c := range map[string]struct {
		records map[string]dnsmessage.SRVResource
		failure string
	}{
		"only STARTTLS":   {records: map[string]dnsmessage.SRVResource{startTLS: at(s.Addr, 0)}},
		"only direct TLS": {records: map[string]dnsmessage.SRVResource{direct: at(s.DirectAddr, 0), startTLS: none}},
		"by priority":     {records: map[string]dnsmessage.SRVResource{startTLS: at(s.Addr, 1), direct: at(trap.Addr().String(), 2)}},
		"the second":      {records: map[string]dnsmessage.SRVResource{direct: at(s.Addr, 1), startTLS: at(s.Addr, 2)}},
		"no service":      {map[string]dnsmessage.SRVResource{startTLS: none}, "has none"},
	} {
		if name == "only direct TLS" && domain != ascii {
			continue // Prosody 0.12 does not know its own domain by the name that TLS must give
		}
		for _, jid := range []string{"sub@" + domain, "sub@" + ascii} {
			a := s.Account(t, "sub")
			a.JID, a.Server = jid, ""
			client := xmpp.NewClient(a, nil)
			client.SetResolver(zone(t, c.records))
			err := client.Unsubscribe(t.Context(), xmpp.Node{Service: s.Service, Name: "n"})
			if (err == nil) != (c.failure == "") || err != nil && !strings.Contains(err.Error(), c.failure) {
				t.Errorf("%s, as %s: %v", name, jid, err)
			}
			client.Close()
		}
	}
}
