package xmpptest

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/xml"
	"io"
	"net"
	"os"
	"testing"
	"time"

	"mellium.im/sasl"
	mellium "mellium.im/xmpp"
	"mellium.im/xmpp/jid"
)

// Send logs in to an account and sends a stanza as it is written, for what Vesper's own client
// never does. It returns when the server has handled it, with the content of the answer to an iq.
// A refusal fails the test.
func (s *Server) Send(t testing.TB, name, stanza string) (answerXML string) {
	t.Helper()
	account := s.Account(t, name)
	pem, err := os.ReadFile(s.CAFile)
	check(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(pem)
	conn, err := net.Dial("tcp", s.Addr)
	check(t, err)
	defer conn.Close()
	check(t, conn.SetDeadline(time.Now().Add(startLimit)))
	session, err := mellium.NewClientSession(t.Context(), jid.MustParse(account.JID), conn,
		mellium.StartTLS(&tls.Config{ServerName: s.Domain, RootCAs: roots}),
		mellium.SASL("", account.Password, sasl.Plain), mellium.BindResource())
	check(t, err)

	var sent struct{ XMLName xml.Name }
	check(t, xml.Unmarshal([]byte(stanza), &sent))
	if sent.XMLName.Local != "iq" {
		stanza += `<iq type="get" id="done"><ping xmlns="urn:xmpp:ping"/></iq>`
	}
	_, err = io.WriteString(session.Conn(), stanza)
	check(t, err)
	for d := xml.NewDecoder(session.Conn()); ; {
		var answer struct {
			XMLName xml.Name
			Type    string `xml:"type,attr"`
			Body    string `xml:",innerxml"`
		}
		check(t, d.Decode(&answer))
		if answer.Type == "error" {
			t.Fatalf("%s refused the stanza: %s", s.Kind, answer.Body)
		}
		if answer.XMLName.Local == "iq" {
			return answer.Body
		}
	}
}
