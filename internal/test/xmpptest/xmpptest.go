// Package xmpptest runs real XMPP servers for tests: Prosody and ejabberd, on loopback.
// Start with Each, Start or Federate.
//
// Each server has its own folder, port and certificate, so that packages can be tested at once.
// It stops when its standard input closes, and so does not outlive even a test that is killed.
package xmpptest

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

// What a server from Each or Start serves.
const (
	Domain = "vesper.test"
	// Service and OtherService are pubsub services.
	Service      = "pubsub." + Domain
	OtherService = "moved." + Domain
	// Publisher names the account that may create nodes on them.
	Publisher = "pub"
	// Password is that of every account.
	Password = "correct-horse-2"
)

// A Kind is a server program.
type Kind string

// The kinds.
const (
	Prosody  Kind = "prosody"
	Ejabberd Kind = "ejabberd"
)

// Kinds lists them all.
var Kinds = []Kind{Prosody, Ejabberd}

// startLimit allows for a machine that is busy with other tests.
const startLimit = 2 * time.Minute

// A program is what differs between the kinds.
type program interface {
	// command writes the configuration, and returns the command that serves it.
	command(t testing.TB, s *Server) *exec.Cmd
	// ready reports whether an open port means that the server has started.
	ready(s *Server) bool
	register(t testing.TB, s *Server, name string)
}

// A Server is a running server.
type Server struct {
	Kind Kind
	// Domain is that of its accounts, and the other two are its pubsub services.
	Domain, Service, OtherService string
	// Addr is the value for xmpp_server, and CAFile that for xmpp_ca_file.
	Addr   string
	CAFile string
	// DirectAddr takes TLS from the first byte, as a host in an _xmpps-client SRV record does.
	DirectAddr string

	program program
	dir     string
	ports   ports
	// peer is the port on which the federated server takes links, or 0.
	peer   int
	stdin  io.WriteCloser
	exited chan struct{}

	mu       sync.Mutex
	accounts map[string]bool
}

type ports struct{ client, direct, server, component int }

// Each runs f as a parallel subtest for each kind of server.
func Each(t *testing.T, f func(t *testing.T, s *Server)) {
	for _, kind := range Kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			f(t, Start(t, kind))
		})
	}
}

// Start starts a server that stops when the test ends. It skips the test if the program is missing.
func Start(t testing.TB, kind Kind) *Server {
	t.Helper()
	return StartAs(t, kind, Domain)
}

// StartAs is like Start, for a server of another domain.
func StartAs(t testing.TB, kind Kind, domain string) *Server {
	t.Helper()
	s := newServer(t, kind, domain)
	s.Restart(t)
	return s
}

// Federate starts a Prosody and an ejabberd that pass stanzas of up to 512 KiB to each other, as
// their stock configurations have it. Neither asks the DNS: Prosody's domains are loopback
// addresses, and a module of ours answers its look-ups.
func Federate(t testing.TB) (prosody, ejabberd *Server) {
	t.Helper()
	prosody, ejabberd = newServer(t, Prosody, "127.0.0.1"), newServer(t, Ejabberd, Domain)
	prosody.Service, prosody.OtherService = "127.0.0.2", "127.0.0.3"
	prosody.peer, ejabberd.peer = ejabberd.ports.server, prosody.ports.server
	prosody.Restart(t)
	ejabberd.Restart(t)
	return prosody, ejabberd
}

func newServer(t testing.TB, kind Kind, domain string) *Server {
	t.Helper()
	s := &Server{
		Kind: kind, Domain: domain, Service: "pubsub." + domain, OtherService: "moved." + domain,
		dir: t.TempDir(), accounts: map[string]bool{}, program: prosody{},
		ports: ports{freePort(t), freePort(t), freePort(t), freePort(t)},
	}
	if kind == Ejabberd {
		s.program = ejabberd{}
	}
	s.CAFile = certificate(t, s.dir, domain)
	s.Addr, s.DirectAddr = fmt.Sprintf("127.0.0.1:%d", s.ports.client), fmt.Sprintf("127.0.0.1:%d", s.ports.direct)
	t.Cleanup(s.Stop)
	return s
}

// chosenPorts holds those that freePort has returned.
var chosenPorts sync.Map

// freePort looks below the range that the system hands out, where no other test's
// connection can take the port before the server does, or during a restart.
func freePort(t testing.TB) int {
	for range 100 {
		port := 10000 + rand.N(20000)
		if _, chosen := chosenPorts.LoadOrStore(port, true); chosen {
			continue
		}
		if l, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port)); err == nil {
			l.Close()
			return port
		}
	}
	t.Fatal("no free port")
	return 0
}

// Stop shuts the server down, if it is running, and waits for it to end.
func (s *Server) Stop() {
	if s.stdin != nil {
		s.stdin.Close()
		<-s.exited
		s.stdin = nil
	}
}

// Restart stops the server, if it is running, and starts it with the same port and data.
func (s *Server) Restart(t testing.TB) {
	t.Helper()
	s.Stop()
	cmd := s.program.command(t, s)
	log, err := os.Create(s.path("output"))
	check(t, err)
	defer log.Close()
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, log, log
	stdin, err := cmd.StdinPipe()
	check(t, err)
	check(t, cmd.Start())
	exited := make(chan struct{})
	s.stdin, s.exited = stdin, exited
	go func() {
		defer close(exited)
		_ = cmd.Wait() // await reports an early end, with the output
	}()
	s.await(t, "start", func() bool {
		if !s.program.ready(s) {
			return false
		}
		c, err := net.Dial("tcp", s.Addr)
		if err == nil {
			c.Close()
		}
		return err == nil
	})
}

// Account returns the account of a name, which it registers on first use.
func (s *Server) Account(t testing.TB, name string) xmpp.Account {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.accounts[name] {
		s.program.register(t, s, name)
		s.accounts[name] = true
	}
	return xmpp.Account{JID: name + "@" + s.Domain, Password: Password, Server: s.Addr, CAFile: s.CAFile}
}

// Client returns a new client for the account of a name. It is closed when the test ends.
func (s *Server) Client(t testing.TB, name string) *xmpp.Client {
	t.Helper()
	c := xmpp.NewClient(s.Account(t, name), nil)
	t.Cleanup(c.Close)
	return c
}

func (s *Server) await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for limit := time.After(startLimit); !done(); {
		select {
		case <-s.exited:
			t.Fatalf("%s ended, and did not %s:\n%s", s.Kind, what, s.output())
		case <-limit:
			t.Fatalf("%s did not %s in %v:\n%s", s.Kind, what, startLimit, s.output())
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (s *Server) output() string {
	b, _ := os.ReadFile(s.path("output"))
	return string(b)
}

func (s *Server) path(name string) string { return filepath.Join(s.dir, name) }

func write(t testing.TB, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(text), 0o600))
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
