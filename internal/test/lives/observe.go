package lives

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/xml"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// listTemplate makes the archive, which lists every published post, a list of sources, places and links.
const listTemplate = `{{if eq .Kind "archive"}}{{range .Lines}}{{.Source.Name}}@{{.Date.Unix}}@{{.Link}}
{{end}}{{end}}`

// A storedEntry is what the judge reads of an entry file.
type storedEntry struct {
	ID    string `xml:"id"`
	Title string `xml:"title"`
	Links []struct {
		Href string `xml:"href,attr"`
	} `xml:"link"`
	Categories []struct {
		Term string `xml:"term,attr"`
	} `xml:"category"`
	Place time.Time `xml:"place"`

	shown bool
}

// post returns the true name of the post that the file holds.
func (s *storedEntry) post() string {
	for _, c := range s.Categories {
		if c.Term != asideCategory {
			return c.Term
		}
	}
	return ""
}

func (s *storedEntry) link() string {
	if len(s.Links) == 0 {
		return ""
	}
	return s.Links[0].Href
}

func (s *storedEntry) String() string {
	return fmt.Sprintf("stored: %s  id %s  link %s  place %s  title %q", s.post(), s.ID, s.link(), s.Place.Format(time.DateTime), s.Title)
}

// stored reads a member's entries, in the order of their places.
func (p *planet) stored(m *member) (entries []*storedEntry, err error) {
	// A source's folder is named after its first address.
	files, err := filepath.Glob(filepath.Join(p.dir, "cache", "entries", "*-"+folderHash(p.url(m, 0)), "*.atom"))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		s := new(storedEntry)
		if err := xml.Unmarshal(data, s); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		entries = append(entries, s)
	}
	slices.SortStableFunc(entries, func(a, b *storedEntry) int { return a.Place.Compare(b.Place) })
	return entries, nil
}

func folderHash(address string) string {
	sum := sha256.Sum256([]byte(address))
	return hex.EncodeToString(sum[:8])
}

// published builds the site, and counts the archive's lines by [lineOf].
func (p *planet) published() (map[string]int, error) {
	if _, err := p.command("splice"); err != nil {
		return nil, err
	}
	pages, err := filepath.Glob(filepath.Join(p.dir, "output", "archive", "[0-9]*.html"))
	if err != nil {
		return nil, err
	}
	lines := map[string]int{}
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			return nil, err
		}
		for line := range strings.FieldsSeq(html.UnescapeString(string(text))) {
			lines[line]++
		}
	}
	return lines, nil
}

func lineOf(m *member, s *storedEntry) string {
	return fmt.Sprintf("%s@%d@%s", m.name(), s.Place.Unix(), s.link())
}
