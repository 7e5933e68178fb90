package address

import "testing"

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
