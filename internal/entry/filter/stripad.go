package filter

import (
	"context"
	"regexp"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/venus/venusxml"
)

// The advertisements that feed services put in posts.
const (
	feedburnerAd = `<a\s[^>]*href=["']?https?://[^/\s>]+/~a/[^>]*>\s*<img\s[^>]*>\s*(</img>\s*)?</a>`
	googleAd     = `<map\s[^>]*name=["']?google_ad_map.*?</map>(\s*<img\s[^>]*google_ad_map[^>]*>)?`
	yahooAd      = `<!--\s*begin\(Yahoo ad\)\s*-->.*?<!--\s*end\(Yahoo ad\)\s*-->`
)

// stripAd removes an advertisement, and the paragraph that holds nothing else.
func stripAd(pattern string) func(arguments) (step, error) {
	return func(arguments) (step, error) {
		const gone = "\x00" // no entry holds one: XML cannot
		ad := regexp.MustCompile(`(?is)` + pattern)
		trace := regexp.MustCompile(`(?i)<p>(\s*\x00)+\s*</p>|\x00`)
		return func(_ context.Context, e *atomstore.Entry, _ venusxml.Settings) (*atomstore.Entry, error) {
			for _, t := range []*atomstore.Text{&e.Summary, &e.Content, &e.Excerpt} {
				t.HTML = trace.ReplaceAllLiteralString(ad.ReplaceAllLiteralString(t.HTML, gone), "")
			}
			return e, nil
		}, nil
	}
}
