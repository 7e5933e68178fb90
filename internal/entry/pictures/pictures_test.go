package pictures

import (
	"slices"
	"testing"

	"github.com/vesper-planet/vesper/atomstore"
)

func TestReplace(t *testing.T) {
	copyOf := func(address string) (Copy, bool) { return Copy{"c.png", 300, 200}, address == "http://x/a?b&c" }
	const src = `"http://x/a?b&amp;c"`
	for in, want := range map[string]string{
		`<p>a &lt;img <img src=` + src + ` alt="&#34;"></p>`:                    `<p>a &lt;img <img src="c.png" alt="&#34;" width="300" height="200"></p>`,
		`<img src=` + src + ` width="150" srcset="http://x/2 2x" sizes="9px"/>`: `<img src="c.png" width="150" height="100"/>`,
		`<img src=` + src + ` height="20">`:                                     `<img src="c.png" height="20" width="30">`,
		`<img src=` + src + ` width="16" height="16">`:                          `<img src="c.png" width="16" height="16">`,
		`<img src=` + src + ` width="50%">`:                                     `<img src="c.png" width="50%">`,
		`<picture><source srcset="http://x/w"><img src=` + src + `></picture>`:  `<picture><img src="c.png" width="300" height="200"></picture>`,
		`<video poster=` + src + `><source src="http://x/v"></video>`:           `<video poster="c.png"><source src="http://x/v"></video>`,
		`<svg viewBox="0 0 1 1"><image href=` + src + `></image></svg>`:         `<svg viewBox="0 0 1 1"><image href="c.png"></image></svg>`,

		`<picture><source srcset="http://x/w"><img src="http://x/lost"></picture>`:              `<picture><a class="v-picture" href="http://x/lost" data-picture="http://x/lost"><span>x</span></a></picture>`,
		`<a href="/"><img src="http://x/lost" alt="&lt;b"></a>`:                                 `<a href="/"><span class="v-picture" data-picture="http://x/lost" data-alt="&lt;b"><span>&lt;b</span> <small>x</small></span></a>`,
		`<img src="http://x/lost" class="emoji" alt="☺">`:                                       `☺`,
		`<img src="data:image/png;base64,AA" srcset="http://x/2 2x">`:                           `<img src="data:image/png;base64,AA">`,
		`<video poster="http://x/lost"></video><svg><image href="http://x/lost"></image></svg>`: `<video></video><svg><image></image></svg>`,
	} {
		if got := Replace(in, copyOf); got != want {
			t.Errorf("%s\n got %s\nwant %s", in, got, want)
		}
	}
}

func TestOf(t *testing.T) {
	e := &atomstore.Entry{
		Content: atomstore.Text{HTML: `<img src="http://x/1"><img src="data:image/png;base64,AA"><video poster="http://x/2"></video>`},
		Summary: atomstore.Text{HTML: `<img src="http://x/1">`},
		Links: []atomstore.Link{
			{Rel: "enclosure", Href: "http://x/a.mp3"}, {Rel: "related", Href: "http://x/adult.png"},
			{Rel: "enclosure", Href: "http://x/3", Type: "image/png"}, {Rel: "enclosure", Href: "http://x/4.JPG?s"},
		},
	}
	want := []string{"http://x/1", "http://x/2", "http://x/3", "http://x/4.JPG?s"}
	for _, limit := range []int{9, 2} {
		if got := Of(e, limit); !slices.Equal(got, want[:min(limit, len(want))]) {
			t.Errorf("up to %d: got %q", limit, got)
		}
	}
}
