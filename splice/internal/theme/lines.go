package theme

import (
	"bytes"
	"html/template"
	"strings"

	"github.com/vesper-planet/vesper/splice/internal/view"
)

// listItems returns an li element for each of a page's Lines, made of the parts "line" and
// "line-name". A post is in many lists, and a name on many lines, so each is rendered only once.
func (t *Theme) listItems(page *view.Page) (template.HTML, error) {
	var b strings.Builder
	b.Grow(256 * len(page.Lines))
	for i := range page.Lines {
		line := &page.Lines[i]
		text, err := view.RenderOnce(line, func() (string, error) { return renderPart(t, "line", line) })
		if err != nil {
			return "", err
		}
		name := line.Source.Name
		if page.Source != nil {
			name = line.Author
		}
		ending, ok := t.lineNames.Load(name)
		if !ok {
			if ending, err = renderPart(t, "line-name", name); err != nil {
				return "", err
			}
			t.lineNames.Store(name, ending)
		}
		for _, piece := range [...]string{"<li>", text, ending.(string), "</li>\n"} {
			b.WriteString(piece)
		}
	}
	return template.HTML(b.String()), nil
}

func renderPart[T any](t *Theme, name string, dot T) (string, error) {
	set, err := t.partSet()
	if err != nil {
		return "", err
	}
	b := bytes.NewBuffer(make([]byte, 0, 256)) // its String is a copy, with no spare room to keep
	err = set.ExecuteTemplate(b, name, dot)
	return b.String(), explain(err)
}
