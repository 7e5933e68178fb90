package address

import "testing"

func TestIsPrivate(t *testing.T) {
	for address, want := range map[string]bool{
		"https://example.org/feed?access_token=hidden-1a2b3c":                  true,
		"https://example.org/feed?user=jo&key=12345":                           true,
		"https://example.org/ical/club/private-0123456789abcdef0123/basic.ics": true,
		"https://example.org/private-eye/feed":                                 false,
		"https://example.org/?feed=rss2&author=3&keyword=go":                   false,
	} {
		if got := IsPrivate(address); got != want {
			t.Errorf("IsPrivate(%q) = %v", address, got)
		}
	}
}

func TestWithoutEmail(t *testing.T) {
	for text, want := range map[string]string{
		"jo@example.org":                    "",
		"© Jo (jo@example.org), 2025":       "© Jo, 2025",
		"Jo &lt;jo.b+x@example.co.uk&gt;":   "Jo",
		"Ask jo@example.org.":               "Ask.",
		"@jo@example.org":                   "@jo@example.org",
		"https://example.org/@jo.b/x@y.png": "https://example.org/@jo.b/x@y.png",

		`<a href="mailto:jo%40example.org" rel="nofollow">Jo</a>, <b>CC</b>`: "Jo, <b>CC</b>",
	} {
		if got := WithoutEmail(text); got != want {
			t.Errorf("WithoutEmail(%q) = %q, want %q", text, got, want)
		}
	}
}
