package lives

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"
)

// longestText cuts real posts, in bytes of Markdown, so that a feed of a whole archive stays cheap.
const longestText = 6000

var (
	markdown = goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe())) // some posts are HTML

	// frontMatter is YAML, TOML or Pelican's lines.
	frontMatter = regexp.MustCompile(`(?s)\A(?:---\n.*?\n---\n|\+\+\+\n.*?\n\+\+\+\n|Title:.*?\n\n)`)
	titleField  = regexp.MustCompile(`(?mi)^title\s*[:=] *["']?(.*?)["']? *$`)
	heading     = regexp.MustCompile(`\A\s*# (.*)\n`)
	dateField   = regexp.MustCompile(`(?mi)^(?:date|path)\s*[:=].*`)
	day         = regexp.MustCompile(`(\d{4})[-/](\d\d)[-/](\d\d)(?:[ T](\d\d:\d\d))?`)
)

// readArchives reads dir/BLOG/*.md, and returns a calendar that covers the posts.
func readArchives(dir string) (archives []archive, c calendar, err error) {
	folders, err := os.ReadDir(dir)
	if err != nil {
		return nil, c, err
	}
	var dates []time.Time
	earlier := map[string][]time.Time{} // the dates of the other blogs' posts, by title
	for _, folder := range folders {
		drafts, err := readDrafts(filepath.Join(dir, folder.Name()))
		if err != nil {
			return nil, c, err
		}
		// What two blogs both carry may be one post, and then the truth would be in doubt.
		drafts = slices.DeleteFunc(drafts, func(d draft) bool {
			return slices.ContainsFunc(earlier[d.title], func(t time.Time) bool { return t.Sub(d.date).Abs() < 60*24*time.Hour })
		})
		for _, d := range drafts {
			earlier[d.title] = append(earlier[d.title], d.date)
			dates = append(dates, d.date)
		}
		if len(drafts) > 0 {
			archives = append(archives, realArchive(folder.Name(), drafts))
		}
	}
	if len(archives) == 0 {
		return nil, c, fmt.Errorf("%s has no folder of Markdown posts with titles and dates", dir)
	}
	first, last := slices.MinFunc(dates, time.Time.Compare).Year(), slices.MaxFunc(dates, time.Time.Compare).Year()
	return archives, calendar{start: time.Date(first, 1, 1, 6, 0, 0, 0, time.UTC), months: 12*(last-first+1) + 1}, nil
}

// realArchive takes drafts, oldest first, and notes which of them look the same in a feed of blurbs.
func realArchive(name string, drafts []draft) archive {
	a := archive{genre: "the real blog " + name}
	last := map[[2]string]int{}
	for _, d := range drafts {
		look := [2]string{d.title, firstWords(d.body, blurbLength)}
		if i, ok := last[look]; ok {
			if d.date.Sub(a.drafts[i].date) < 48*time.Hour {
				continue // the repository has one post twice
			}
			a.drafts[i].repeated, d.repeated = true, true
			a.needsIDs, a.needsDates = true, true
		}
		last[look] = len(a.drafts)
		a.drafts = append(a.drafts, d)
	}
	return a
}

// readDrafts returns a folder's posts that have a title and a date, oldest first.
func readDrafts(dir string) (drafts []draft, err error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.md"))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		d, err := readDraft(file)
		if err != nil {
			return nil, err
		}
		if d.title != "" && d.date.Year() > 1990 {
			drafts = append(drafts, d)
		}
	}
	slices.SortStableFunc(drafts, func(a, b draft) int { return a.date.Compare(b.date) })
	return drafts, nil
}

// readDraft leaves the title or the date empty if the file has none.
func readDraft(file string) (d draft, err error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return d, err
	}
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
	head := frontMatter.FindString(text)
	text = text[len(head):]
	if m := titleField.FindStringSubmatch(head); m != nil {
		d.title = strings.ReplaceAll(m[1], `\"`, `"`)
	} else if m := heading.FindStringSubmatch(text); m != nil {
		d.title, text = m[1], text[len(m[0]):]
	}
	if m := day.FindStringSubmatch(dateField.FindString(head) + "\n" + filepath.Base(file)); m != nil {
		d.date, _ = time.Parse("2006010215:04", m[1]+m[2]+m[3]+cmp.Or(m[4], "12:00"))
	}
	var body strings.Builder
	err = markdown.Convert([]byte(strings.ToValidUTF8(text[:min(len(text), longestText)], "")), &body)
	d.body = body.String()
	return d, err
}
