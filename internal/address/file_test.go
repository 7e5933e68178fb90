package address

import "testing"

func TestMedium(t *testing.T) {
	for _, c := range []struct{ address, mediaType, want string }{
		{"https://example.org/a.JPG?w=1.5", "", "image"},
		{"https://example.org/a.png#x.y", "", "image"},
		{"https://example.org/a.flac", "", "audio"},
		{"https://example.org/a.mp3", "Video/MP4; codecs=avc1", "video"},
		{"https://example.org/a.mp3", "application/pdf", "application"},
		{"https://example.org/get?file=a.mp3", "", ""},
	} {
		if got := Medium(c.address, c.mediaType); got != c.want {
			t.Errorf("%s as %q: got %q, want %q", c.address, c.mediaType, got, c.want)
		}
	}
}
