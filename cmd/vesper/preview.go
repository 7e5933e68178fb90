package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/planet/members"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// previewLines is how many kept entries a preview names, and how many dropped ones.
const previewLines = 5

// printPreview prints what a source would bring, as Markdown that also reads well in a terminal.
func (a *app) printPreview(heading string, v *members.Preview) {
	a.keys.add(v.Shown, v.Location)
	fmt.Fprintf(a.stdout, "### %s: %s\n\n- Address: %s\n", heading, quote(v.Name), quote(v.Shown))
	defer fmt.Fprintln(a.stdout)
	if v.Failure != "" {
		fmt.Fprintln(a.stdout, "- **Cannot be read:**", quote(v.Failure))
		return
	}
	if v.Location != "" && v.Location != v.Shown {
		fmt.Fprintln(a.stdout, "- Found at:", quote(v.Location))
	}
	if v.Title != "" && v.Title != v.Name {
		fmt.Fprintln(a.stdout, "- Its own title:", quote(v.Title))
	}
	switch all := count(len(v.Entries)+len(v.Dropped), "entry", "entries"); {
	case v.Retired:
		fmt.Fprintln(a.stdout, "- It is retired, and so was not fetched")
	case v.Kind == state.List:
		fmt.Fprintln(a.stdout, "- A reading list of", count(v.Members, "source", "sources"))
	case len(v.Dropped) > 0:
		fmt.Fprintf(a.stdout, "- The filters keep %d of %s\n", len(v.Entries), all)
	case len(v.Entries) > 0:
		fmt.Fprintf(a.stdout, "- %s, and the filters drop none\n", all)
	}
	for _, post := range v.Entries[:min(len(v.Entries), previewLines)] {
		line := quote(cmp.Or(post.Title, "untitled")) + " " + quote(post.Link)
		if !post.Date.IsZero() {
			line = post.Date.Format(time.DateOnly) + " " + line
		}
		fmt.Fprintln(a.stdout, "  -", strings.TrimSpace(line))
	}
	for _, held := range v.Dropped[:min(len(v.Dropped), previewLines)] {
		fmt.Fprintf(a.stdout, "  - Left out: %s, %s\n", quote(cmp.Or(held.Title, held.ID)), quote(held.Reason))
	}
	for _, warning := range v.Warnings {
		fmt.Fprintln(a.stdout, "- **Warning:**", members.Warning{Message: warning.Message, Detail: quote(warning.Detail)})
	}
}

// quote makes a code span of a stranger's text. In it, Markdown makes no link, picture or markup,
// and a forge notifies nobody.
func quote(text string) string {
	const longest = 300
	if text = clean.Line(text); text == "" {
		return ""
	}
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	// With no backtick inside, no renderer can disagree on where the span ends.
	return "`" + strings.ReplaceAll(text, "`", "'") + "`"
}
