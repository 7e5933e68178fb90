package filter

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/excerpt"
	"github.com/vesper-planet/vesper/internal/format/xhtml"
	"github.com/vesper-planet/vesper/internal/venus/venusxml"
)

func newExcerpt(args arguments) (step, error) {
	width, err := args.number("width", 500)
	if err != nil {
		return nil, err
	}
	target := strings.TrimPrefix(args.get("target"), "atom:")
	if !slices.Contains([]string{"", "planet:excerpt", "summary", "content"}, target) {
		return nil, fmt.Errorf("target: %q is not planet:excerpt, atom:summary or atom:content", args.get("target"))
	}
	omit := strings.Fields(strings.ToLower(strings.ReplaceAll(args.get("omit"), ",", " ")))
	o := excerpt.Options{Width: width, Ellipsis: " ...", Omit: omit}
	return func(_ context.Context, e *atomstore.Entry, _ venusxml.Settings) (*atomstore.Entry, error) {
		text := e.Summary
		if text.HTML == "" || target == "content" {
			text = e.Body()
		}
		if text.HTML == "" {
			return e, nil
		}
		div, err := xhtml.FromHTML(text.HTML) // which balances it
		if err != nil {
			return nil, err
		}
		text.HTML = excerpt.Cut(xhtml.Content(div), o)
		switch target {
		case "summary":
			e.Summary = text
		case "content":
			e.Content = text
		default:
			e.Excerpt = text
		}
		return e, nil
	}, nil
}
