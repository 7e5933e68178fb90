package xmpptest

import (
	"fmt"
	"os/exec"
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
modules_enabled = { "tls", "saslauth", "disco", "roster", "ping", "pep" }
modules_disabled = { "s2s", "s2s_auth_certs" }
authentication = "internal_plain"
admins = { "` + Publisher + "@" + Domain + `" }
VirtualHost "` + Domain + `"
Component "` + Service + `" "pubsub"
Component "` + OtherService + `" "pubsub"
`

// prosodyScript serves until standard input closes. Prosody saves each change as it is made,
// and can sleep through a signal that it handles, so it is killed outright.
const prosodyScript = `"$0" -F --config "$1" & read -r line; kill -9 $!; wait`

func (prosody) command(t testing.TB, s *Server) *exec.Cmd {
	t.Helper()
	program, config := testenv.Need(t, "prosody"), s.path("prosody.cfg.lua")
	write(t, config, fmt.Sprintf(prosodyConfig, s.dir, s.ports[0], s.ports[1]))
	return exec.Command(testenv.Need(t, "sh"), "-c", prosodyScript, program, config)
}

// ready is true because Prosody accepts no connection before it has loaded every host.
func (prosody) ready(*Server) bool { return true }

func (prosody) register(t testing.TB, s *Server, name string) {
	t.Helper()
	write(t, s.path(prosodyFileName(Domain)+"/accounts/"+prosodyFileName(name)+".dat"),
		fmt.Sprintf("return { password = %q };\n", Password))
}

var prosodyFileName = strings.NewReplacer(".", "%2e", "-", "%2d", "_", "%5f").Replace
