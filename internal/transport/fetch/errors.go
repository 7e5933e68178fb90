package fetch

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// A StatusError is a server's refusal.
type StatusError struct {
	Code int
	// RetryAfter is how long the server asks to be left alone, or 0. It has no upper bound.
	RetryAfter time.Duration
	// Host is the one that answered, after any redirects.
	Host string
}

func (e *StatusError) Error() string {
	text := strings.ToLower(http.StatusText(e.Code))
	if text == "" {
		text = "unknown status"
	}
	return fmt.Sprintf("%d: %s", e.Code, text)
}

var (
	errPrivate      = errors.New("a public document may not lead to a private address")
	errRemoteToFile = errors.New("a remote document may not lead to a file")
)

// A sizeError is the limit that a body went past.
type sizeError int64

func (e sizeError) Error() string {
	if e%(1<<20) == 0 {
		return fmt.Sprintf("larger than %d MiB (max_feed_size)", int64(e>>20))
	}
	return fmt.Sprintf("larger than %d bytes (max_feed_size)", int64(e))
}

// IsRefusal reports whether a request failed by one of the client's own rules: on private
// addresses, on files, or on size.
func IsRefusal(err error) bool {
	return errors.Is(err, errPrivate) || errors.Is(err, errRemoteToFile) || IsTooLarge(err)
}

// IsTooLarge reports whether a body went past the request's MaxSize.
func IsTooLarge(err error) bool {
	_, ok := errors.AsType[sizeError](err)
	return ok
}

// RefusedAsPrivate reports whether a failure, kept as text, is that of a private address.
func RefusedAsPrivate(message string) bool { return strings.Contains(message, errPrivate.Error()) }

// A steadyError gives an error a short text that is the same on every run, so that a source
// that keeps failing in one way is not news.
type steadyError struct {
	text  string
	cause error
}

func (e *steadyError) Error() string { return e.text }
func (e *steadyError) Unwrap() error { return e.cause }

func explain(err error) error {
	text := describe(err)
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "proxyconnect" {
		text = "proxy: " + text
	}
	return &steadyError{text, err}
}

// phrases maps parts of the messages of Go, Unix and Windows to our own.
var phrases = [][2]string{
	{"connection refused", "connection refused"},
	{"actively refused", "connection refused"},
	{"connection reset", "connection reset"},
	{"forcibly closed", "connection reset"},
	{"broken pipe", "connection reset"},
	{"server closed idle connection", "connection closed before the end of the response"},
	{"malformed HTTP", "the answer is not valid HTTP"},
	{"malformed MIME", "the answer is not valid HTTP"},
	{"stream error", "the server broke off the response"},
	{"GOAWAY", "the server broke off the response"},
}

// socketAddress matches an IP address with a port.
var socketAddress = regexp.MustCompile(`(\d+(\.\d+){3}|\[[0-9a-fA-F:.]+(%\w+)?\]):\d+(->)?`)

func describe(err error) string {
	if errors.Is(err, errPrivate) {
		return errPrivate.Error()
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "connection closed before the end of the response"
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		if dns.IsNotFound {
			return "no such host"
		}
		return "cannot look up the host's name"
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return describeCertificate(certificate)
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return "the server does not speak TLS"
	}
	for _, phrase := range phrases {
		if strings.Contains(err.Error(), phrase[0]) {
			return phrase[1]
		}
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return fmt.Sprintf("%.200s", socketAddress.ReplaceAllString(headerValue(err.Error()), ""))
}
