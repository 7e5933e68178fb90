package xmpptest

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/testenv"
)

type ejabberd struct{}

const ejabberdConfig = `hosts: [%[1]q]
loglevel: warning
certfiles: [%[2]q, %[3]q]
acme: {auto: false}
auth_password_format: scram
modules:
  mod_caps: {}
  mod_disco: {}
  mod_offline: {}
  mod_ping: {}
  mod_roster: {}
  mod_s2s_dialback: {}
  mod_pubsub: {plugins: [flat, pep], hosts: [%[4]q, %[5]q]}
listen:
  - {port: %[6]d, ip: 127.0.0.1, module: ejabberd_c2s, starttls_required: true, max_stanza_size: 262144, backlog: 128}
  - {port: %[7]d, ip: 127.0.0.1, module: ejabberd_c2s, tls: true}
%[8]s
`

const ejabberdAlone = `s2s_access: none`

// ejabberdFederated goes on with the list of ports. Links go to loopback addresses only.
const ejabberdFederated = `  - {port: %d, ip: 127.0.0.1, module: ejabberd_s2s_in, max_stanza_size: 524288}
outgoing_s2s_port: %d
acl: {peer: {server_glob: "127.0.0.?"}}
access_rules: {peer: {allow: peer}}
s2s_access: peer`

// ejabberdScript registers each name that it reads, and stops the server when there are no more.
const ejabberdScript = `io:format("started~n"),
spawn(fun Loop() ->
	case io:get_line("") of
		Line when is_list(Line) ->
			Name = list_to_binary(string:trim(Line)),
			Result = ejabberd_auth:try_register(Name, ejabberd_config:get_myname(), <<"` + Password + `">>),
			io:format("registered ~s: ~p~n", [Name, Result]),
			Loop();
		_ ->
			timer:apply_after(20000, erlang, halt, []),
			application:stop(ejabberd), mnesia:stop(), halt()
	end
end).`

// erlLibs finds where ejabberdctl says that ejabberd is installed.
var erlLibs = regexp.MustCompile(`(?m)^ERL_LIBS=['"]?([^'"\n]+)`)

// command starts Erlang itself. ejabberdctl would open a port for remote control, and
// switch to a user who cannot read the test's folder.
func (ejabberd) command(t testing.TB, s *Server) *exec.Cmd {
	t.Helper()
	script, err := os.ReadFile(testenv.Need(t, "ejabberdctl", "/usr/sbin/ejabberdctl"))
	check(t, err)
	libs := erlLibs.FindSubmatch(script)
	if libs == nil {
		testenv.Missing(t, "ejabberdctl does not say where ejabberd is installed")
	}
	config := s.path("ejabberd.yml")
	links := ejabberdAlone
	if s.peer != 0 {
		links = fmt.Sprintf(ejabberdFederated, s.ports.server, s.peer)
	}
	write(t, config, fmt.Sprintf(ejabberdConfig, s.Domain, s.CAFile, s.path("key.pem"), s.Service, s.OtherService, s.ports.client, s.ports.direct, links))
	// By default the schedulers spin while idle, which slows the tests beside them.
	cmd := exec.Command(testenv.Need(t, "erl"), "-noshell", "+S", "2", "+sbwt", "none", "+sbwtdcpu", "none", "+sbwtdio", "none",
		"-mnesia", "dir", fmt.Sprintf("%q", s.path("spool")), "-s", "ejabberd", "-eval", ejabberdScript)
	cmd.Env = append(os.Environ(), "ERL_LIBS="+string(libs[1]), "HOME="+s.dir, "ERL_CRASH_DUMP_SECONDS=0",
		"EJABBERD_CONFIG_PATH="+config, "EJABBERD_LOG_PATH="+s.path("ejabberd.log"))
	return cmd
}

func (ejabberd) ready(s *Server) bool { return strings.Contains(s.output(), "started\n") }

func (ejabberd) register(t testing.TB, s *Server, name string) {
	t.Helper()
	_, err := fmt.Fprintln(s.stdin, name)
	check(t, err)
	s.await(t, "register "+name, func() bool { return strings.Contains(s.output(), "registered "+name+": ok") })
}
