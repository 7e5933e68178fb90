package fetch

import (
	"bytes"
	"net/http"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/problem"
)

var walled = problem.New("challenge", "a wall against robots lets only browsers in")

// wallHeaders are those by which Cloudflare, Vercel, AWS WAF and SiteGround mark a test for browsers.
var wallHeaders = []string{"Cf-Mitigated", "X-Vercel-Mitigated", "X-Amzn-Waf-Action", "Sg-Captcha"}

// isWall reports whether a firewall has answered in the site's place, with a test for browsers.
// The status of such an answer means nothing: 200, 202, 403, 405 and 429 are all in use.
func (a answer) isWall() bool {
	return slices.ContainsFunc(wallHeaders, func(name string) bool {
		value := strings.ToLower(a.header.Get(name))
		return value == "challenge" || value == "captcha"
	})
}

// isWallPage reports whether a body is the test of Anubis, which sends no header of its own.
func isWallPage(body []byte) bool {
	return strings.HasPrefix(http.DetectContentType(body), "text/html") && bytes.Contains(body, []byte(`<script id="anubis_challenge"`))
}
