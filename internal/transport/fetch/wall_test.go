package fetch

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestWallIsNamed(t *testing.T) {
	t.Parallel()
	const script = `<script id="anubis_challenge" type="application/json">{}</script>`
	for name, test := range map[string]struct {
		status              int
		header, value, body string
		wall                bool
	}{
		"Cloudflare":          {403, "cf-mitigated", "challenge", "", true},
		"Vercel":              {429, "x-vercel-mitigated", "challenge", "", true},
		"AWS":                 {202, "x-amzn-waf-action", "challenge", "", true},
		"AWS with a picture":  {405, "x-amzn-waf-action", "captcha", "", true},
		"SiteGround":          {202, "SG-Captcha", "challenge", "<html></html>", true},
		"Anubis":              {200, "Content-Type", "text/html", "<!doctype html>" + script, true},
		"a post about Anubis": {200, "Content-Type", "text/html", "<rss><![CDATA[" + script + "]]></rss>", false},
		"a plain refusal":     {403, "Server", "cloudflare", "", false},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(test.header, test.value)
			w.WriteHeader(test.status)
			fmt.Fprint(w, test.body)
		}))
		c := New(Options{})
		_, err := c.Get(t.Context(), Request{URL: server.URL})
		if wall := err != nil && err.Error() == walled.Error(); wall != test.wall || c.Paused(Host(server.URL)) != nil {
			t.Errorf("%s: %v, and the pause is %v", name, err, c.Paused(Host(server.URL)))
		}
		c.Close()
		server.Close()
	}
}
