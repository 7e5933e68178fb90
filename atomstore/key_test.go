package atomstore_test

import (
	"regexp"
	"testing"

	"pgregory.net/rapid"

	"github.com/vesper-planet/vesper/atomstore"
)

// Keys name the files of stores that exist, so they can never change.
func TestKeysAreStable(t *testing.T) {
	for address, want := range map[string]atomstore.SourceKey{
		"https://blog.example.org/feed.xml":      "blog-example-org-4c0adcbee4326015",
		"https://blog.example.org/Feed.xml":      "blog-example-org-858d6c3ae056bbc5",
		"http://WWW.Example.org:8080/?feed=rss2": "example-org-8080-9dcfd276f1844260",
		"webcal://example.org/diary.ics":         "example-org-42e8a6cd7c9076ba",
		"feeds\\Local.XML":                       "local-xml-39e12f72695f2bd6",
		"xmpp:pubsub.example.org?;node=news":     "xmpp-pubsub-example-org-0405747f74188209",
		"木":                                      "9213ab05890bafa2",
	} {
		if got := atomstore.KeyOfSource(address); got != want {
			t.Errorf("the key of %s is %s, want %s", address, got, want)
		}
	}
	if got, want := atomstore.KeyOfEntry("abc").String(), "ba7816bf8f01cfea"; got != want { // SHA-256's own test vector
		t.Errorf("the key of abc is %s, want %s", got, want)
	}
}

func TestKeysAreSafeFileNames(t *testing.T) {
	safe := regexp.MustCompile(`^([a-z0-9][a-z0-9-]{0,39}-)?[0-9a-f]{16}$`)
	rapid.Check(t, func(t *rapid.T) {
		address := rapid.SampledFrom([]string{"", "https://", "../", "CON.", "file:///"}).Draw(t, "start") + rapid.String().Draw(t, "rest")
		if key := atomstore.KeyOfSource(address); !safe.MatchString(string(key)) {
			t.Fatalf("the key of %q is %q", address, key)
		}
	})
}
