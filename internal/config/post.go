package config

import (
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/sanitize"
)

// A Post is a [post:URL] section, which corrects or pins one post.
type Post struct {
	// Name is the post's address or id.
	Name string
	Pos  Pos

	Title, Link string
	Date        time.Time
	// PinnedUntil is the last second of a day.
	PinnedUntil time.Time
}

var postSection = regexp.MustCompile(`(?i)^\s*post\s*:\s*(.*?)\s*$`)

func isPost(section string) bool { return postSection.MatchString(section) }

var (
	show      = oneOf("full, excerpt or title", map[string]string{"full": "", "excerpt": "excerpt", "title": "title"})
	postPages = oneOf("none, gone or all", map[string]string{"none": "", "gone": "gone", "all": "all"})
)

// posts reads the posts' sections. They take nothing from [DEFAULT], whose keys are for sources.
func (l *loader) posts(zone *time.Location) []Post {
	keys := map[string]setter[Post]{
		"title":        set(displayName, func(p *Post) *string { return &p.Title }),
		"link":         set(postLink, func(p *Post) *string { return &p.Link }),
		"date":         set(postDate(zone), func(p *Post) *time.Time { return &p.Date }),
		"pinned_until": set(endOfDay(zone), func(p *Post) *time.Time { return &p.PinnedUntil }),
	}
	var all []Post
	for _, s := range l.doc.others {
		if !isPost(s.name) {
			continue
		}
		p := Post{Name: postSection.FindStringSubmatch(s.name)[1], Pos: s.pos}
		if item, ok := quotedItem(p.Name); ok {
			p.Name = item
		}
		if p.Name == "" {
			l.fail(s.pos, "write it as [post:https://example.org/a-post]", "[%s] names no post", s.address)
		}
		for _, v := range s.values {
			l.checkContinuation(v)
			if apply := keys[v.Key]; apply == nil {
				l.warn(v.Pos, "a post has title, date, link and pinned_until", "%s is ignored in a post's section", v.Key)
			} else if v.text != "" {
				apply(l, &p, l.interpolate(l.doc, s, v))
			}
		}
		all = append(all, p)
	}
	return all
}

func postLink(l *loader, v value) (string, error) {
	text, _ := link(l, v)
	if text = sanitize.URL(text, ""); !isWebAddress(text) {
		return "", errors.New("expected an address that starts with https:// or http://")
	}
	return text, nil
}

// postDate reads a time on the planet's clock, unless it has an offset. A day alone means its
// noon, which is the same day for nearly every reader.
func postDate(zone *time.Location) parser[time.Time] {
	return func(l *loader, v value) (time.Time, error) {
		text, _ := oneLine(l, v)
		if text = strings.Replace(text, " ", "T", 1); !strings.Contains(text, "T") {
			text += "T12:00"
		}
		for _, layout := range []string{"2006-1-2T15:04", "2006-1-2T15:04:05", "2006-1-2T15:04Z07:00", "2006-1-2T15:04:05Z07:00"} {
			if t, err := time.ParseInLocation(layout, strings.ReplaceAll(text, " ", ""), zone); err == nil {
				return t.UTC(), nil
			}
		}
		return time.Time{}, errors.New("expected a date such as 2027-03-31, or 2027-03-31 18:30")
	}
}

func endOfDay(zone *time.Location) parser[time.Time] {
	return func(l *loader, v value) (time.Time, error) {
		text, _ := oneLine(l, v)
		day, err := ParseDay(text)
		if err != nil || day.timed {
			return time.Time{}, errors.New("expected a date such as 2027-03-31")
		}
		return day.End(zone).UTC(), nil
	}
}
