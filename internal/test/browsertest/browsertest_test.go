package browsertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// Other tests pass when these lists are empty, so the lists must fill when something is wrong.
func TestFaultsAreNoticed(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, `<!doctype html><meta http-equiv="Content-Security-Policy" content="style-src 'none'">
			<p style="color: red"><img src="lost.png"><script>console.error("logged"); throw Error("thrown")</script>`)
	}))
	defer server.Close()
	tab := New(t)
	tab.Open(server.URL)

	contains := func(lines []string, wants ...string) {
		t.Helper()
		for _, want := range wants {
			if !strings.Contains(strings.Join(lines, "\n"), want) {
				t.Errorf("%q is not in %q", want, lines)
			}
		}
	}
	contains(tab.Errors(), "logged", "thrown", "lost.png", "style-src")
	contains(tab.Requests(), server.URL+"/lost.png")
	contains(tab.Violations(NeedAxe(t), ""), "image-alt")
}
