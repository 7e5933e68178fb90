package xmpptest

import (
	"crypto/sha1"
	"encoding/xml"
	"fmt"
	"net"
	"testing"
)

// StandIn is the address of the service that a test plays itself.
const StandIn = "standin." + Domain

// Play attaches the test to a Prosody as the service StandIn (XEP-0114), for what neither real
// server does. Answer gets the content of each iq, one at a time, and returns that of the result,
// or with refused, the conditions of an error.
func (s *Server) Play(t testing.TB, answer func(request []byte) (content string, refused bool)) {
	t.Helper()
	var conn net.Conn
	s.await(t, "take components", func() bool {
		conn, _ = net.Dial("tcp", fmt.Sprintf("127.0.0.1:%d", s.ports.component))
		return conn != nil
	})
	fmt.Fprintf(conn, `<stream:stream xmlns="jabber:component:accept" xmlns:stream="http://etherx.jabber.org/streams" to=%q>`, StandIn)
	d := xml.NewDecoder(conn)
	var header xml.StartElement
	for header.Name.Local == "" {
		token, err := d.Token()
		check(t, err)
		header, _ = token.(xml.StartElement)
	}
	for _, a := range header.Attr {
		if a.Name.Local == "id" {
			fmt.Fprintf(conn, "<handshake>%x</handshake>", sha1.Sum([]byte(a.Value+Password)))
		}
	}
	check(t, d.Decode(new(struct {
		XMLName xml.Name `xml:"handshake"`
	})))

	done := make(chan struct{})
	t.Cleanup(func() {
		fmt.Fprint(conn, "</stream:stream>") // the server ends its own when the address is free again
		<-done
		conn.Close()
	})
	go func() {
		defer close(done)
		for {
			var iq struct {
				ID      string `xml:"id,attr"`
				From    string `xml:"from,attr"`
				Content []byte `xml:",innerxml"`
			}
			if d.Decode(&iq) != nil {
				return
			}
			kind := "result"
			content, refused := answer(iq.Content)
			if refused {
				kind, content = "error", `<error type="cancel">`+content+`</error>`
			}
			fmt.Fprintf(conn, `<iq type=%q id=%q from=%q to=%q>%s</iq>`, kind, iq.ID, StandIn, iq.From, content)
		}
	}()
}
