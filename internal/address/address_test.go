package address

import (
	"strings"
	"testing"
)

func TestCanonical(t *testing.T) {
	for address, want := range map[string]string{
		"http://blog.example/oak/":             "//blog.example/oak",
		"HTTPS://WWW.Blog.example:443/oak":     "//blog.example/oak",
		"https://jo:pw@blog.example/":          "//blog.example",
		"https://blog.example/Caf%C3%A9/?p=1":  "//blog.example/Café?p=1",
		"https://blog.example:8080/100%/#note": "//blog.example:8080/100%#note",
		"tag:blog.example,2025:oak":            "tag:blog.example,2025:oak",
		"https://":                             "https://",
	} {
		if got := Canonical(address); got != want {
			t.Errorf("Canonical(%q) = %q, want %q", address, got, want)
		}
	}
}

func TestKinds(t *testing.T) {
	for _, test := range []struct {
		s               string
		web, uri, email bool
	}{
		{"webcal://club.example/a.ics", true, true, false},
		{"urn:uuid:1", false, true, false},
		{"42", false, false, false},
		{"1a:b", false, false, false},
		{"note: two words", false, false, false},
		{"Jo (jo@blog.example)", false, false, true},
		{"@jo@social.example", false, false, false},
	} {
		if web, uri, email := IsWeb(test.s), IsURI(test.s), HasEmail(test.s); web != test.web || uri != test.uri || email != test.email {
			t.Errorf("%q: web %t, URI %t, e-mail %t", test.s, web, uri, email)
		}
	}
}

func TestPublic(t *testing.T) {
	for _, address := range []string{
		"https://jo:swordfish@blog.example/feed",
		"https://jo:sword/fish@blog.example/feed",
		"https://blog.example/feed?page=2&API_KEY=swordfish#top",
	} {
		public := Public(address)
		if strings.Contains(public, "sword") || Site(public) != "blog.example" || Public(public) != public {
			t.Errorf("Public(%q) = %q", address, public)
		}
		if HasStandIn(public) != strings.Contains(address, "?") {
			t.Errorf("HasStandIn(%q) = %t", public, HasStandIn(public))
		}
	}
	if open := "https://social.example/@jo.rss?tag=hidden-gems"; Public(open) != open || HasStandIn(open) {
		t.Errorf("Public(%q) = %q", open, Public(open))
	}
}
