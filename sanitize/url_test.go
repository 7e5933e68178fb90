package sanitize_test

import (
	"testing"

	"github.com/vesper-planet/vesper/sanitize"
)

func TestURL(t *testing.T) {
	const base = "https://me:secret@h.example/a/b.html?q=1#f"
	for ref, want := range map[string]string{
		"":                                  "",
		"c":                                 "https://h.example/a/c",
		"./c/../d//e/.":                     "https://h.example/a/d//e/",
		"../../../c":                        "https://h.example/c",
		"?r":                                "https://h.example/a/b.html?r",
		"#g":                                "https://h.example/a/b.html?q=1#g",
		"//o.example":                       "https://o.example",
		`\\o.example\c`:                     "https://o.example/c",
		"https:c":                           "https://h.example/a/c",
		"http:/o.example/c":                 "http://o.example/c",
		"2025/12:30":                        "https://h.example/a/2025/12:30",
		" HTTP://O.example/Päth?b&a=1#É\n":  "http://O.example/Päth?b&a=1#É",
		`/50% of "it"%2F%`:                  "https://h.example/50%25%20of%20%22it%22%2F%25",
		"http://u:p@ss@o.example:80/@me":    "http://o.example:80/@me",
		"http://[::1]:8080/":                "http://[::1]:8080/",
		"/?utm_source=a&id=1&fbclid=b&c#d":  "https://h.example/?id=1&c#d",
		"/?UTM_medium=a":                    "https://h.example/",
		"mailto:me@h.example?subject=a b":   "mailto:me@h.example?subject=a%20b",
		"xmpp:pubsub.example?;node=a":       "xmpp:pubsub.example?;node=a",
		"magnet:?xt=urn:btih:a":             "magnet:?xt=urn:btih:a",
		"webcal://u:p@o.example/c.ics":      "webcal://o.example/c.ics",
		"\x01 Java\tScript:x()":             "",
		"data:image/png;base64,AA":          "",
		"file:///etc/passwd":                "",
		"tag:h.example,2025:1":              "",
		"http://":                           "",
		"http://a b/":                       "",
		"http://user:password/with-a-slash": "",
	} {
		if got := sanitize.URL(ref, base); got != want {
			t.Errorf("URL(%q) = %q, want %q", ref, got, want)
		}
	}
	for _, base := range []string{"", "/a/", "file:///a/", "mailto:a@b", "javascript://a/"} {
		for _, ref := range []string{"c", "//o.example/", "#f"} {
			if got := sanitize.URL(ref, base); got != "" {
				t.Errorf("URL(%q, %q) = %q, want none", ref, base, got)
			}
		}
	}
}
