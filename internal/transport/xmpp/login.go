package xmpp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"time"

	"golang.org/x/net/idna"
	mellium "mellium.im/xmpp"
	"mellium.im/xmpp/jid"

	"github.com/vesper-planet/vesper/internal/problem"
)

// maxLogin bounds what a server may send before the session is ready, certificates included.
const maxLogin = 1 << 20

// A socket counts what is read during login.
type socket struct {
	net.Conn
	read     int
	loggedIn bool
}

func (s *socket) Read(b []byte) (int, error) {
	if !s.loggedIn && s.read > maxLogin {
		return 0, fmt.Errorf("the server sent more than the limit of %d MiB during login", maxLogin>>20)
	}
	n, err := s.Conn.Read(b)
	s.read += n
	return n, err
}

// A stream is the TLS connection that mellium is given. Given a ReadByte, its decoder does not
// read ahead, so a screen can take over between two stanzas when the login is done.
type stream struct {
	net.Conn
	io.ByteReader
	buffer *bufio.Reader
	// socket lies beneath TLS. Closing it never waits for the other end.
	socket io.Closer
}

func newStream(c net.Conn, socket io.Closer) *stream {
	buffer := bufio.NewReaderSize(c, 32<<10)
	return &stream{c, buffer, buffer, socket}
}

// SetWriteDeadline does nothing. By it mellium cuts short the write of a cancelled request, or of
// one that follows it, which would break TLS for all the others.
func (*stream) SetWriteDeadline(time.Time) error { return nil }

// login returns a session that is encrypted, authenticated and bound, and the stream beneath it.
func (a Account) login(ctx context.Context, resolver *net.Resolver) (*mellium.Session, *stream, error) {
	self, err := jid.Parse(a.JID)
	switch {
	case a.JID == "":
		return nil, nil, errors.New("no XMPP account: set xmpp_jid and xmpp_password")
	case err != nil || self.Localpart() == "":
		return nil, nil, errors.New("xmpp_jid is not an address such as planet@example.org")
	case a.Password == "":
		return nil, nil, fmt.Errorf("no password for %s: set xmpp_password, xmpp_password_file or VESPER_XMPP_PASSWORD", self)
	}
	self = self.Bare()
	config, err := a.tlsConfig(self.Domainpart())
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	server := cmp.Or(a.Server, self.Domainpart())
	raw, err := a.dial(ctx, resolver, config)
	if err != nil {
		return nil, nil, problem.Errorf("xmpp_connect", "cannot connect to the XMPP server %s: %w", server, stableError(ctx, err))
	}
	stop := context.AfterFunc(ctx, func() { raw.Close() })
	session, s, err := a.negotiate(raw, self, config)
	if !stop() && err == nil {
		err = ctx.Err()
	}
	if err != nil {
		raw.Close()
		if err = stableError(ctx, err); strings.HasSuffix(server, ":"+directTLSPort) && !strings.HasPrefix(server, DirectTLS) {
			err = fmt.Errorf("%w (for direct TLS, write %s%s)", err, DirectTLS, server)
		}
		return nil, nil, fmt.Errorf("cannot log in to the XMPP server %s as %s: %w", server, self, err)
	}
	return session, s, nil
}

func (a Account) tlsConfig(domain string) (*tls.Config, error) {
	// Certificates and the DNS know an international domain by its ASCII form.
	name, err := idna.ToASCII(domain)
	if err != nil {
		return nil, fmt.Errorf("xmpp_jid: %w", err)
	}
	config := &tls.Config{ServerName: name, MinVersion: tls.VersionTLS12}
	if a.CAFile == "" {
		return config, nil
	}
	pem, err := os.ReadFile(a.CAFile)
	if err != nil {
		return nil, fmt.Errorf("xmpp_ca_file: %w", err)
	}
	config.RootCAs = x509.NewCertPool()
	if !config.RootCAs.AppendCertsFromPEM([]byte(strings.TrimPrefix(string(pem), "\uFEFF"))) {
		return nil, fmt.Errorf("xmpp_ca_file: %s holds no certificate in PEM form", a.CAFile)
	}
	return config, nil
}

func (a Account) negotiate(raw net.Conn, self jid.JID, config *tls.Config) (*mellium.Session, *stream, error) {
	var (
		sock            = &socket{Conn: raw}
		rw     net.Conn = sock
		secure *stream
		state  mellium.SessionState
	)
	if direct, ok := raw.(*tls.Conn); ok {
		secure, state = newStream(sock, direct.NetConn()), mellium.Secure
		rw = secure
	}
	startTLS := mellium.StartTLS(config)
	upgrade := startTLS.Negotiate
	startTLS.Negotiate = func(ctx context.Context, s *mellium.Session, data any) (mellium.SessionState, io.ReadWriter, error) {
		state, rw, err := upgrade(ctx, s, data)
		if c, ok := rw.(*tls.Conn); ok {
			secure = newStream(c, raw)
			return state, secure, c.HandshakeContext(ctx)
		}
		return state, rw, err
	}
	features := []mellium.StreamFeature{startTLS, authentication(a.Password), mellium.BindResource()}
	session, err := mellium.NewSession(context.Background(), self.Domain(), self, rw, state,
		mellium.NewNegotiator(func(*mellium.Session, *mellium.StreamConfig) mellium.StreamConfig {
			return mellium.StreamConfig{Features: features}
		}))
	switch {
	case err != nil && secure == nil:
		return nil, nil, fmt.Errorf("TLS did not start: %w", stableError(context.Background(), err))
	case err != nil && session.State()&mellium.Authn == 0 && isDenial(err):
		return nil, nil, errors.New("wrong password, or no such account")
	case err != nil:
		return nil, nil, err
	case secure == nil || session.State()&mellium.Authn == 0:
		return nil, nil, errors.New("the server offers no encrypted login")
	}
	sock.loggedIn = true
	return session, secure, nil
}

// isDenial reports whether err is the SASL failure not-authorized, whose type mellium does not export.
func isDenial(err error) bool {
	var failure xml.Marshaler
	if !errors.As(err, &failure) {
		return false
	}
	element, _ := xml.Marshal(failure)
	return bytes.Contains(element, []byte("<not-authorized"))
}

// stableError rids a network error of what differs each time, such as the local port and the present
// time, so that a lasting fault keeps one message.
func stableError(ctx context.Context, err error) error {
	var (
		invalid x509.CertificateInvalidError
		unknown x509.UnknownAuthorityError
		verify  *tls.CertificateVerificationError
		dns     *net.DNSError
		op      *net.OpError
	)
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("no answer in %v", requestTimeout)
	case errors.As(err, &invalid) && invalid.Reason == x509.Expired:
		return errors.New("bad certificate: it has expired, or is not yet valid")
	case errors.As(err, &unknown):
		return errors.New("bad certificate: signed by an unknown authority (xmpp_ca_file names one to trust)")
	case errors.As(err, &verify):
		return fmt.Errorf("bad certificate: %w", verify.Err)
	case errors.As(err, &dns):
		return errors.New(dns.Err)
	case errors.As(err, &op):
		return op.Err
	case err == io.EOF || err == io.ErrUnexpectedEOF: //nolint:errorlint // a wrapped one has its words already
		return errors.New("the server closed the connection")
	}
	return err
}
