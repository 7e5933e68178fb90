package fetch

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/problem"
)

var errOnlyRSA = problem.Errorf("only_rsa", "the server offers only RSA key exchange, which is no longer safe")

func describeCertificate(failure *tls.CertificateVerificationError) problem.Problem {
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](failure); ok && invalid.Reason == x509.Expired {
		return problem.New("expired", "the certificate has expired or is not yet valid")
	}
	if _, ok := errors.AsType[x509.HostnameError](failure); ok {
		return problem.New("other_host", "the certificate is for another host")
	}
	// Browsers fetch the missing certificate, so the site's author sees nothing wrong.
	if _, ok := errors.AsType[x509.UnknownAuthorityError](failure); ok && lacksIssuer(failure.UnverifiedCertificates) {
		return problem.New("intermediate", "the certificate's issuer is unknown, and the server does not send its intermediate certificate")
	}
	return problem.New("untrusted", "the certificate is not trusted")
}

// lacksIssuer reports whether the first certificate's issuer is none of those that were sent.
func lacksIssuer(sent []*x509.Certificate) bool {
	return len(sent) > 0 && !slices.ContainsFunc(sent, func(c *x509.Certificate) bool { return bytes.Equal(c.RawSubject, sent[0].RawIssuer) })
}

// isFailedHandshake reports whether a server has refused TLS without saying why. Go has no
// public type for the alerts that it receives.
func isFailedHandshake(err error) bool {
	return strings.Contains(err.Error(), "remote error: tls: handshake failure") ||
		strings.Contains(err.Error(), "remote error: tls: insufficient security")
}

// offersOnlyRSA reports whether a server that has refused our ciphers accepts RSA key exchange.
// The handshake is broken off as soon as that is known, so no request is sent.
func (n *network) offersOnlyRSA(ctx context.Context, from, u *url.URL) bool {
	config := &tls.Config{
		MaxVersion: tls.VersionTLS12,
		CipherSuites: []uint16{
			tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384, tls.TLS_RSA_WITH_AES_128_CBC_SHA256,
			tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA,
		},
		InsecureSkipVerify: true,
		VerifyConnection:   func(tls.ConnectionState) error { return errOnlyRSA },
	}
	probe := n.newPools()
	probe.open.TLSClientConfig, probe.guarded.TLSClientConfig = config, config.Clone()
	response, err := n.roundTrip(ctx, &probe, from, u, func() *http.Request {
		return (&http.Request{Method: http.MethodHead, URL: u, Header: http.Header{}}).WithContext(ctx)
	})
	if err == nil {
		response.Body.Close()
	}
	return errors.Is(err, errOnlyRSA)
}
