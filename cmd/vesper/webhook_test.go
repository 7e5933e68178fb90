package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/testenv"
)

// TestWebhookExample sets the example up as docs/announcing.md says, with a webhook that is down at first.
func TestWebhookExample(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "python3")
	var up atomic.Bool
	texts := make(chan string, 10)
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var message struct{ Text string }
		if !up.Load() || r.Header.Get("Content-Type") != "application/json" || json.NewDecoder(r.Body).Decode(&message) != nil {
			http.Error(w, "no", http.StatusServiceUnavailable)
			return
		}
		texts <- r.URL.Path + " " + message.Text
	}))
	defer hook.Close()

	script, err := os.ReadFile("../../examples/announce/webhook.py")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("webhook.py", string(script))
	write("webhook.url", "\uFEFF"+hook.URL+"/hooks/s3cret\r\n")
	write("config.ini", "[Planet]\nname = Test\nannounce_command = webhook.py webhook.url\n[feed.xml]\n")
	run := func(items string) string {
		write("feed.xml", fmt.Sprintf(`<rss><channel><title>Zoë</title>%s<item><guid>1</guid><title>Old</title></item></channel></rss>`, items))
		cmd := exec.Command("vesper", filepath.Join(dir, "config.ini"))
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "no_proxy=*")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
	const item = `<item><title>@all: 1 &lt; 2</title><link>https://zoe.example/new</link></item>`
	run("")
	if out := run(item); !strings.Contains(out, "the webhook failed: HTTP Error 503") || strings.Contains(out, "s3cret") {
		t.Errorf("with the webhook down: %s", out)
	}
	up.Store(true)
	if out := run(item) + run(item); out != "" || len(texts) != 1 {
		t.Fatalf("%d messages, and the runs said: %s", len(texts), out)
	}
	if got, want := <-texts, "/hooks/s3cret Zoë: @\u200ball: 1 &lt; 2\nhttps://zoe.example/new"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
