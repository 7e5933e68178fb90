package address

import (
	"math/rand/v2"
	"net/url"
	"strings"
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
		"https://planet.example.org/posts/fe7937cbfcd7063a.html":                                        false,

		"https://example.org/feed/podcast/1234/private/0d9c1f3e-5b7a-4c21-9e86-7f3a2b1c0d4e.rss": true,
		"https://example.org/remote.php/dav/public-calendars/q7Zkx2LmP9vR4tW8?export":            true,
		"webcal://p12.example.org/published/2/MTIzNDU2Nzg5MDEyMzQ1Nr7x_Qk-3vPzLw":                true,
		"feed://example.org/members/jo_kxqzvbwtmfgjrpdh/rss":                                     true,
		"https://example.org/private/sesame2025/rss":                                             true,
		"https://example.org/feed;jsessionid=3F9A1C0DE4B7A2C95D1E":                               true,
		"https://proxy.example/?url=https%3A%2F%2Fexample.org%2Frss%3Fauth%3Dsesame":             true,
		"https://www.youtube.com/feeds/videos.xml?channel_id=UCq7Zkx2LmP9vR4tW8yBnA1Q&auth=a":    true,
		"https://example.org/SmallRobotsBumpingIntoOtherSmallRobots/feed":                        false,
		"https://example.org/author/krzysztof-szczepanski/feed/":                                 false,
		"https://example.org/2025-01-01-2025-12-31/gsoc2025/rss20.xml":                           false,
		"https://example.org/users/109876543210987654/feed.atom":                                 false,
		"https://www.blogger.com/feeds/1234567890123456789/posts/default/-/kilns":                false,
		"https://d3k81ch9hvuctc.cdn.example/feed.xml":                                            false,
		"feeds/3f9a1c0de4b7a2c95d1e8f60.xml":                                                     false,
	} {
		if got := IsPrivate(address); got != want {
			t.Errorf("IsPrivate(%q) = %v", address, got)
		}
	}
}

func TestRandomKeysAreFoundAndHidden(t *testing.T) {
	const digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_"
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []struct{ base, length, mayMiss int }{{10, 32, 0}, {16, 16, 1}, {36, 16, 10}, {36, 24, 0}, {62, 16, 10}, {62, 32, 0}, {64, 22, 5}} {
		for _, form := range []string{"https://example.org/?feed=KEY", "https://example.org/feed/KEY.rss"} {
			missed := 0
			for i := range 500 {
				key := make([]byte, size.length)
				for i := range key {
					key[i] = digits[random.IntN(size.base)]
				}
				address := strings.Replace(form, "KEY", string(key), 1)
				switch {
				case Public(address) != address:
					t.Fatalf("%s is stored as %s", address, Public(address))
				case !IsPrivate(address):
					missed++
				case i%50 == 0 && strings.Contains(WithoutKeys(address+": no feed for "+string(key)), string(key)):
					t.Errorf("a log has the key of %s", address)
				}
			}
			if missed > size.mayMiss {
				t.Errorf("%s: %d of 500 keys are missed: %+v", form, missed, size)
			}
		}
	}
}

func TestHider(t *testing.T) {
	const key = "q7Zk/x2LmP9+vR4tW8yBnA=="
	h := NewHider(Keys("https://example.org/private-0123456789abcdef/rss?key=42&auth=sesame&u=" + url.QueryEscape(key)))
	for text, hidden := range map[string]bool{
		key: true, url.QueryEscape(key): true, url.QueryEscape(url.QueryEscape(key)): true, "0123456789ABCDEF": true,
		"a.mp3?t=sesame&b": true, "?key=42": true,
		"open sesame": false, "?t=sesames": false, "?page=42": false, "?key=421": false, "private": false,
	} {
		if got := h.Hide(text); (got != text) != hidden || hidden && !strings.Contains(got, standIn) {
			t.Errorf("%q becomes %q", text, got)
		}
	}
}

func TestShape(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"https://example.org/rss?user=jo&token=hidden-1a2b3c", "https://example.org/rss?user=jo&token=hidden-4d5e6f", true},
		{"https://example.org/1/q7Zkx2LmP9vR4tW8.rss?auth=1", "https://example.org/1/3f9a1c0de4b7a2c9.rss?auth=2", true},
		{"https://example.org/rss?user=jo&auth=a", "https://example.org/rss?user=al&auth=b", false},
	} {
		if (Shape(c.a) == Shape(c.b)) != c.same {
			t.Errorf("%q and %q", Shape(c.a), Shape(c.b))
		}
	}
}
