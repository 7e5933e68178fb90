package calendar

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"
)

// markdown matches what only Markdown would hold: a link, or words in bold.
var markdown = regexp.MustCompile(`\]\(https?://|(?:^|[^*])\*\*[^\s*][^*\n]*\*\*(?:[^*]|$)`)

// maxMarkdown is twice what Meetup lets an organizer write. Some texts take a parser quadratic time.
const maxMarkdown = 16 << 10

var converter = sync.OnceValue(func() goldmark.Markdown {
	// Tags are left for the sanitizer to judge, like those of any other description.
	return goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe()))
})

func isMarkdown(text string) bool {
	return (strings.Contains(text, "**") || strings.Contains(text, "](")) && markdown.MatchString(text)
}

// fromMarkdown returns unsanitized HTML for a description as Meetup and Discourse write it.
func fromMarkdown(text string) string {
	var b strings.Builder
	if len(text) > maxMarkdown || converter().Convert([]byte(text), &b) != nil {
		writeLinkedText(&b, text)
		return b.String()
	}
	return fromMixture(b.String())
}
