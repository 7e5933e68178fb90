package display

import (
	"net/url"
	"testing"
)

func TestBody(t *testing.T) {
	for in, want := range map[string]string{
		`<p>&lt;img a&gt;</p>`:                   `<p>&lt;img a&gt;</p>`,
		`<img src="https://h/a" alt="a>b">&#39;`: `<img src="https://h/a" alt="a>b" referrerpolicy="no-referrer">&#39;`,

		`<a>a</a><iframe src="https://h/v?a&amp;b" title="&lt;b>" sandbox=""></iframe>`: `<a>a</a><a class="v-player" href="https://h/v?a&amp;b" data-player="https://h/v?a&amp;b"><span>&lt;b&gt;</span> <small>h</small></a> `,
		`<iframe src="https://www.h/v" title="Video from www.h"></iframe>`:              `<a class="v-player" href="https://www.h/v" data-player="https://www.h/v"><span>h/v</span></a> `,
		`<a href="https://h/"><iframe src="https://h/v"></iframe></a>`:                  `<a href="https://h/"><span>h/v</span></a>`,
		`<track default="" src="https://h/a">`:                                          `<track src="https://h/a">`,
		`<iframe src="javascript:x"></iframe>`:                                          `javascript:x`,
	} {
		if got := Body(in); got != want {
			t.Errorf("Body(%s)\n got %s\nwant %s", in, got, want)
		}
	}
}

func TestWatchPage(t *testing.T) {
	for player, want := range map[string]string{
		"https://www.youtube-nocookie.com/embed/a1?start=30&rel=0": "https://www.youtube.com/watch?t=30&v=a1",
		"https://youtube.com/embed/videoseries?list=PL1":           "https://www.youtube.com/playlist?list=PL1",
		"https://player.vimeo.com/video/12?h=ab&dnt=1":             "https://vimeo.com/12/ab",
		"https://tube.example/videos/embed/a1":                     "https://tube.example/videos/watch/a1",
		"https://media.ccc.de/v/talk/oembed":                       "https://media.ccc.de/v/talk",
		"https://other.example/embed/a1?b":                         "https://other.example/embed/a1?b",
	} {
		u, err := url.Parse(player)
		if err != nil {
			t.Fatal(err)
		}
		if got := watchPage(*u).String(); got != want {
			t.Errorf("%s leads to %s, want %s", player, got, want)
		}
	}
}

func TestDirection(t *testing.T) {
	for _, c := range []struct{ html, expected, want string }{
		{"<p>Kubernetes 1.30 صدر</p>", "rtl", "rtl"},
		{"<p>Linux هو نظام تشغيل حر</p>", "ltr", "rtl"},
		{"<p>שלום is a greeting</p>", "ltr", "ltr"},
		{"<p>All in English.</p>", "rtl", "ltr"},
		{"<pre><code>a long, long line of code</code></pre><p>שלום</p>", "ltr", "rtl"},
		{`<img alt="a picture">`, "rtl", "rtl"},
	} {
		if got := Direction(c.html, c.expected); got != c.want {
			t.Errorf("Direction(%s, %s) = %s", c.html, c.expected, got)
		}
	}
}
