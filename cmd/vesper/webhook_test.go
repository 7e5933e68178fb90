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

// TestWebhookExample sets the example up as docs/announcing.md says, with a webhook that refuses at first.
func TestWebhookExample(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "python3")
	var status atomic.Int32
	texts := make(chan string, 10)
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var message struct{ Text string }
		switch {
		case r.URL.Path == "/welcome":
		case r.Header.Get("Content-Type") != "application/json" || json.NewDecoder(r.Body).Decode(&message) != nil:
			w.WriteHeader(http.StatusBadRequest)
		case status.Load() != http.StatusOK:
			w.Header().Set("Location", "/welcome")
			w.WriteHeader(int(status.Load()))
			fmt.Fprint(w, "no_service at\n", r.URL.Path)
		default:
			texts <- r.URL.Path + " " + message.Text
		}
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
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "no_proxy=*", "WEBHOOK_URL="+hook.URL+"/hooks/fr0m-env")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
	const item = `<item><title>@all: 1 &lt; 2 www.b.example https://b.example/c.png ![x</title>` +
		`<link>https://zoe.example/a%20b?c=(@channel)&amp;d=](https://b.example/c.png)</link></item>`
	run("")
	status.Store(http.StatusTooManyRequests)
	if out := run(item); out != "" {
		t.Errorf("after a 429: %s", out)
	}
	status.Store(http.StatusFound)
	if out := run(item); !strings.Contains(out, "the webhook failed: HTTP Error 302: Found (no_service at /hooks/...)") || strings.Contains(out, "s3cret") {
		t.Errorf("after a redirect: %s", out)
	}
	status.Store(http.StatusOK)
	write("config.ini", "[Planet]\nname = Test\nannounce_command = webhook.py\n[feed.xml]\n")
	if out := run(item) + run(item); out != "" || len(texts) != 1 {
		t.Fatalf("%d messages, and the runs said: %s", len(texts), out)
	}
	const want = "/hooks/fr0m-env Zoë: @\u200ball: 1 &lt; 2 www\u200b.b.example https:\u200b//b.example/c.png !\u200b[x\n" +
		"https://zoe.example/a%20b?c=%28%40channel%29&amp;d=%5D%28https://b.example/c.png%29"
	if got := <-texts; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
