package sharetest

import (
	"os"
	"os/exec"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/testenv"
	"github.com/vesper-planet/vesper/internal/test/xmpptest"
)

// TestExample runs the program that shares entries through the public packages alone.
func TestExample(t *testing.T) {
	t.Parallel()
	p := world{Server: xmpptest.Start(t, xmpptest.Prosody)}.publisher(t)
	if out, err := exec.Command(testenv.Need(t, "go"), "build", "-o", p.path("example"), "../../../examples/xmpp").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, text := range []string{"first", "edited"} {
		p.post("a", text)
		cmd := exec.Command(p.path("example"), "-jid", p.account.JID, "-server", p.account.Server, "-ca", p.account.CAFile,
			"-node", "xmpp:"+xmpptest.Service+"?;node=news", "posts")
		cmd.Dir, cmd.Env = p.dir, append(os.Environ(), "XMPP_PASSWORD="+p.account.Password)
		if out, err := cmd.CombinedOutput(); err != nil || string(out) != "Post a: [["+text+"]]\n" {
			t.Fatalf("%v\n%s", err, out)
		}
	}
}
