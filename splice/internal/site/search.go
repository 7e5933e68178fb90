package site

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// postsPerScript keeps the part of the search index that a new post rewrites to a few hundred kilobytes.
const postsPerScript = 1000

// addSearch adds the search page and its index. The index is scripts and not JSON, because a
// page opened from disk may load the one and not the other.
func (s *Site) addSearch() {
	pieces := chunks(s.catalog.Posts, postsPerScript)
	paths := make([]string, len(pieces))
	for i, items := range pieces {
		paths[i] = fmt.Sprintf("search/%d.js", len(pieces)-i)
		s.add(paths[i], 0, func(*rendering) ([]byte, error) { return s.searchScript(items) }).items = items
	}
	paths = append(s.addEventSearch(), paths...)
	s.addPage("search.html", "search.html", "search", digest.Sum(0).Text(paths...), func(_ *rendering, p *view.Page) { p.Scripts = paths })
}

func (s *Site) searchScript(items []*catalog.Item) ([]byte, error) {
	rows := make([][6]string, len(items))
	for i, it := range items {
		day := ""
		if date := s.date(it); !date.IsZero() {
			day = date.Format(time.DateOnly)
		}
		tags := strings.Join(slices.Collect(it.Tags()), ", ")
		rows[i] = [...]string{it.Headline(), s.target(it), it.Byline(), it.Source.Name, day, tags}
	}
	data, err := json.Marshal(rows)
	return fmt.Appendf(nil, "vesperSearch(%s);\n", data), err
}
