package fetch

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func serveWith(t *testing.T, config *tls.Config) string {
	s := httptest.NewUnstartedServer(http.HandlerFunc(hello))
	s.TLS, s.Config.ErrorLog = config, log.New(io.Discard, "", 0)
	s.StartTLS()
	t.Cleanup(s.Close)
	return s.URL
}

func TestChainWithoutItsIntermediate(t *testing.T) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	issue := func(name string, issuer *x509.Certificate) *x509.Certificate {
		c := &x509.Certificate{
			Subject: pkix.Name{CommonName: name}, NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}},
			BasicConstraintsValid: true, IsCA: name != "leaf",
		}
		if issuer == nil {
			issuer = c
		}
		der, err := x509.CreateCertificate(rand.Reader, c, issuer, key.Public(), key)
		if err == nil {
			c, err = x509.ParseCertificate(der)
		}
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
	root := issue("root", nil)
	intermediate := issue("intermediate", root)
	leaf := issue("leaf", intermediate)
	sending := func(chain ...[]byte) Request {
		return Request{URL: serveWith(t, &tls.Config{Certificates: []tls.Certificate{{Certificate: chain, PrivateKey: key}}})}
	}
	trusting := func(roots ...*x509.Certificate) *Client {
		c, pool := newClient(t, Options{}), x509.NewCertPool()
		for _, root := range roots {
			pool.AddCert(root)
		}
		c.network.open.TLSClientConfig = &tls.Config{RootCAs: pool}
		return c
	}
	get(t, trusting(root), sending(leaf.Raw, intermediate.Raw))
	wantError(t, trusting(root), sending(leaf.Raw), "does not send its intermediate certificate")
	wantError(t, trusting(), sending(leaf.Raw, intermediate.Raw), "the certificate is not trusted")
	wantError(t, trusting(), sending(root.Raw), "the certificate is not trusted")
}

func TestOnlyRSAKeyExchange(t *testing.T) {
	offering := func(suite uint16) Request {
		return Request{URL: serveWith(t, &tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{suite}})}
	}
	c := newClient(t, Options{})
	if _, err := c.Get(t.Context(), offering(tls.TLS_RSA_WITH_AES_128_GCM_SHA256)); !errors.Is(err, errOnlyRSA) || err.Error() != errOnlyRSA.Error() {
		t.Errorf("got %v", err)
	}
	wantError(t, c, offering(tls.TLS_ECDHE_RSA_WITH_RC4_128_SHA), "handshake failure")
}
