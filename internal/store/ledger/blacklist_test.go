package ledger

import (
	"strings"
	"testing"
)

// The expected names follow Python's re and its idna codec.
func TestVenusFile(t *testing.T) {
	long := "http://example.org/" + strings.Repeat("a", 100) + "/" + strings.Repeat("b", 200)
	for name, want := range map[string]string{
		"http://www.example.org/blog/?feed=rss2": "example.org,blog,feed=rss2",
		"https://example.org:8080/a|b/":          "example.org,8080,a,b",
		"tag:example.org,2020:post-1":            "example.org,2020,post-1",
		"urn:uuid:1225c695":                      "1225c695",
		"./feeds/local.xml":                      "feeds,local.xml",
		"http://www.Bücher.example/Feed":         "xn--bcher-kva.example,Feed",
		long:                                     "example.org," + strings.Repeat("a", 100) + ",057cecd3618bc6c7120062923ce6f3f4",
	} {
		if got := VenusFile(name); got != want {
			t.Errorf("VenusFile(%q) = %q, want %q", name, got, want)
		}
	}
}
