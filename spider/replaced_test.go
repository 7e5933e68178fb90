package spider

import (
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/atomstore"
)

func TestTheFirstAndTheLatestVersionsAreKept(t *testing.T) {
	for size, want := range map[int]string{1: "astuvwxyz", maxReplacedSize / 2: "ayz", maxReplacedSize + 1: "a"} {
		var versions []atomstore.Version
		for letter := 'a'; letter <= 'z'; letter++ {
			versions = withVersion(versions, atomstore.Version{Content: atomstore.Text{HTML: strings.Repeat(string(letter), size)}})
		}
		got := ""
		for _, v := range versions {
			got += v.Content.HTML[:1]
		}
		if got != want {
			t.Errorf("of texts of %d bytes, %q are kept, want %q", size, got, want)
		}
	}
}
