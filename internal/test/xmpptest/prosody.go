package xmpptest

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/testenv"
)

type prosody struct{}

const prosodyConfig = `run_as_root = true
data_path = %[1]q
certificates = %[1]q
ssl = { certificate = %[1]q .. "/cert.pem", key = %[1]q .. "/key.pem" }
log = { warn = "*console" }
interfaces = { "127.0.0.1" }
c2s_ports = { %[2]d }
c2s_direct_tls_ports = { %[3]d }
c2s_direct_tls_ssl = { certificate = %[1]q .. "/cert.pem", key = %[1]q .. "/key.pem" }
network_settings = { nagle = false }
component_ports = { %[4]d }
component_interfaces = { "127.0.0.1" }
authentication = "internal_plain"
admins = { "` + Publisher + `@%[5]s" }
%[8]s
VirtualHost "%[5]s"
Component "%[6]s" "pubsub"
Component "%[7]s" "pubsub"
Component "` + StandIn + `"
component_secret = "` + Password + `"
`

const prosodyAlone = `modules_enabled = { "tls", "saslauth", "disco", "roster", "ping", "pep" }
modules_disabled = { "s2s", "s2s_auth_certs" }`

const prosodyFederated = `plugin_paths = { %q }
modules_enabled = { "tls", "saslauth", "disco", "roster", "ping", "dialback", "peer" }
s2s_interfaces = { "127.0.0.1", %q, %q }
s2s_ports = { %d }
s2s_require_encryption = false
s2s_secure_auth = false`

// prosodyPeer is a module that finds every other server at one port of this machine.
const prosodyPeer = `module:set_global()
require "net.resolvers.service".new = function(_, service, _, extra)
	return require "net.resolvers.manual".new(service == "xmpp-server" and { { "tcp4", "127.0.0.1", %d, extra } } or {})
end
`

// prosodyScript serves until standard input closes. Prosody saves each change as it is made,
// and can sleep through a signal that it handles, so it is killed outright.
const prosodyScript = `"$0" -F --config "$1" & read -r line; kill -9 $!; wait`

func (prosody) command(t testing.TB, s *Server) *exec.Cmd {
	t.Helper()
	program, config := testenv.Need(t, "prosody"), s.path("prosody.cfg.lua")
	links := prosodyAlone
	if s.peer != 0 {
		write(t, s.path("mod_peer.lua"), fmt.Sprintf(prosodyPeer, s.peer))
		links = fmt.Sprintf(prosodyFederated, s.dir, s.Service, s.OtherService, s.ports.server)
	}
	write(t, config, fmt.Sprintf(prosodyConfig, s.dir, s.ports.client, s.ports.direct, s.ports.component, s.Domain, s.Service, s.OtherService, links))
	return exec.Command(testenv.Need(t, "sh"), "-c", prosodyScript, program, config)
}

// ready is true because Prosody accepts no connection before it has loaded every host.
func (prosody) ready(*Server) bool { return true }

func (prosody) register(t testing.TB, s *Server, name string) {
	t.Helper()
	write(t, s.path(prosodyFileName(s.Domain)+"/accounts/"+prosodyFileName(name)+".dat"),
		fmt.Sprintf("return { password = %q };\n", Password))
}

var prosodyEscaped = regexp.MustCompile(`[^A-Za-z0-9]`)

func prosodyFileName(name string) string {
	return prosodyEscaped.ReplaceAllStringFunc(name, func(c string) string {
		return "%" + strings.ReplaceAll(fmt.Sprintf("% x", c), " ", "%")
	})
}
