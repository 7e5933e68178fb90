package filter

import (
	"context"
	"strings"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/venus/venusxml"
)

const lastHeading = 6

func newMinhead(args arguments) (step, error) {
	highest, err := args.number("min", 3)
	if err != nil {
		return nil, err
	}
	highest = min(highest, lastHeading)
	return func(_ context.Context, e *atomstore.Entry, _ venusxml.Settings) (*atomstore.Entry, error) {
		for _, t := range []*atomstore.Text{&e.Summary, &e.Content, &e.Excerpt} {
			t.HTML = lowerHeadings(t.HTML, highest)
		}
		return e, nil
	}, nil
}

// lowerHeadings moves all headings down by one amount, so that none is above the level highest.
func lowerHeadings(fragment string, highest int) string {
	var digits []int // where the level of each heading tag stands
	top, offset := highest, 0
	z := html.NewTokenizer(strings.NewReader(fragment))
	for kind := z.Next(); kind != html.ErrorToken; kind = z.Next() {
		size := len(z.Raw())
		if name, _ := z.TagName(); len(name) == 2 && name[0] == 'h' && '1' <= name[1] && name[1] <= '6' {
			if kind == html.EndTagToken {
				digits = append(digits, offset+len("</h"))
			} else {
				digits = append(digits, offset+len("<h"))
				top = min(top, int(name[1]-'0'))
			}
		}
		offset += size
	}
	out := []byte(fragment)
	for _, i := range digits {
		out[i] = min(out[i]+byte(highest-top), '0'+lastHeading)
	}
	return string(out)
}
