package fetch

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/problem"
)

// A StatusError is a server's refusal.
type StatusError struct {
	Code int
	// RetryAfter is how long the server asks to be left alone, or 0. It has no upper bound.
	RetryAfter time.Duration
	// Host is the one that answered, after any redirects.
	Host string
	// Wall says that a firewall has answered with a test for browsers. Code may then be that of a success.
	Wall bool
}

func (e *StatusError) Error() string { return e.Problem().Error() }

// Problem has the status's number for its code, unless a wall has answered.
func (e *StatusError) Problem() problem.Problem {
	if e.Wall {
		return walled
	}
	number := strconv.Itoa(e.Code)
	if text := http.StatusText(e.Code); text != "" {
		return problem.Problem{{Text: number}, {Text: strings.ToLower(text), Code: number}}
	}
	return problem.Plain(number).Because(problem.New("status", "unknown status"))
}

var (
	errPrivate      = problem.Errorf("private", "a public document may not lead to a private address")
	errRemoteToFile = errors.New("a remote document may not lead to a file")
)

// A sizeError is the limit that a body went past.
type sizeError int64

func (e sizeError) Error() string { return e.Problem().Error() }

func (e sizeError) Problem() problem.Problem {
	size := fmt.Sprintf("%d bytes", int64(e))
	if e%(1<<20) == 0 {
		size = fmt.Sprintf("%d MiB", int64(e>>20))
	}
	return problem.New("too_large", "larger than %s (max_feed_size)", size)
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

// explain gives an error a short text that is the same on every run, so that a source that keeps
// failing in one way is not news.
func explain(err error) error {
	p := describe(err)
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "proxyconnect" {
		p = problem.Plain("proxy").Because(p)
	}
	return problem.Wrap(p, err)
}

var closedEarly = problem.New("closed", "connection closed before the end of the response")

// phrases maps parts of the messages of Go, Unix and Windows to our own.
var phrases = []struct {
	theirs []string
	ours   problem.Problem
}{
	{[]string{"connection refused", "actively refused"}, problem.New("refused", "connection refused")},
	{[]string{"connection reset", "forcibly closed", "broken pipe"}, problem.New("reset", "connection reset")},
	{[]string{"server closed idle connection"}, closedEarly},
	{[]string{"malformed HTTP", "malformed MIME"}, problem.New("not_http", "the answer is not valid HTTP")},
	{[]string{"stream error", "GOAWAY"}, problem.New("broke_off", "the server broke off the response")},
}

// socketAddress matches an IP address with a port.
var socketAddress = regexp.MustCompile(`(\d+(\.\d+){3}|\[[0-9a-fA-F:.]+(%\w+)?\]):\d+(->)?`)

func describe(err error) problem.Problem {
	if errors.Is(err, errPrivate) {
		return problem.Of(errPrivate)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return closedEarly
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		if dns.IsNotFound {
			return problem.New("no_host", "no such host")
		}
		return problem.New("lookup", "cannot look up the host's name")
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return describeCertificate(certificate)
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return problem.New("no_tls", "the server does not speak TLS")
	}
	for _, phrase := range phrases {
		if slices.ContainsFunc(phrase.theirs, func(part string) bool { return strings.Contains(err.Error(), part) }) {
			return phrase.ours
		}
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return problem.Plain(fmt.Sprintf("%.200s", socketAddress.ReplaceAllString(headerValue(err.Error()), "")))
}
