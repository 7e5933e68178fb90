package address

import (
	"math/rand/v2"
	"testing"
)

func TestIsPrivate(t *testing.T) {
	for address, want := range map[string]bool{
		"https://example.org/feed?access_token=hidden-1a2b3c":                  true,
		"https://example.org/feed?user=jo&key=12345":                           true,
		"https://example.org/ical/club/private-0123456789abcdef0123/basic.ics": true,
		"https://example.org/private-eye/feed":                                 false,
		"https://example.org/?feed=rss2&author=3&keyword=go":                   false,

		"https://www.reddit.com/.rss?feed=3f9a1c0de4b7a2c95d1e8f60b3a7c4d2e9f01b68&user=jo":             true,
		"https://example.org/cal?id=0d9c1f3e-5b7a-4c21-9e86-7f3a2b1c0d4e":                               true,
		"https://example.org/feed?u=q7Zk%2Fx2LmP9%2BvR4tW8yBnA%3D%3D":                                   true,
		"https://example.org/feed?q7Zkx2LmP9vR4tW8yBnA":                                                 true,
		"https://example.org/feed?tag=how-to-fire-a-kiln-in-2025&format=atom10":                         false,
		"https://example.org/feed?tag=MachineLearningNews&url=https%3A%2F%2Fexample.org%2F2025%2Fposts": false,
		"https://www.youtube.com/feeds/videos.xml?channel_id=UCq7Zkx2LmP9vR4tW8yBnA1Q":                  false,
	} {
		if got := IsPrivate(address); got != want {
			t.Errorf("IsPrivate(%q) = %v", address, got)
		}
	}
}

func TestRandomKeysArePrivateAndKeepTheirSourcesKey(t *testing.T) {
	const digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_"
	random := rand.New(rand.NewPCG(1, 2))
	for _, base := range []int{10, 16, 36, 62, 64} {
		missed := 0
		for range 1000 {
			key := make([]byte, 32)
			for i := range key {
				key[i] = digits[random.IntN(base)]
			}
			address := "https://example.org/?feed=" + string(key)
			if !IsPrivate(address) {
				missed++
			}
			if Public(address) != address {
				t.Fatalf("%s is stored as %s", address, Public(address))
			}
		}
		if missed > 2 {
			t.Errorf("%d of 1,000 keys in base %d are missed", missed, base)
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
