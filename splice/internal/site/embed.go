package site

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// embeddedPosts is as many as the events beside them.
const embeddedPosts = upcomingEvents

// addEmbeds adds the files for other sites' pages. They are there even if they list nothing, since
// a page that includes a missing file shows an error.
func (s *Site) addEmbeds() {
	items := s.latest()
	items = items[:min(len(items), embeddedPosts)]
	s.add("embed/posts.html", 0, func(r *rendering) ([]byte, error) {
		return r.embed("embed-posts.html", func(r *rendering, p *view.Page) { p.Lines = r.lines(items) })
	}).items = items
	s.add("embed/events.html", 0, func(r *rendering) ([]byte, error) {
		return r.embed("embed-events.html", func(*rendering, *view.Page) {})
	})
	s.add("events.json", 0, (*rendering).eventsJSON)
}

// embed renders a fragment in ASCII, since it can name no encoding and must suit that of any page.
func (r *rendering) embed(template string, fill func(*rendering, *view.Page)) ([]byte, error) {
	page, err := r.page(template, "embed", fill)
	var ascii []byte
	for _, c := range string(page) {
		if c < utf8.RuneSelf {
			ascii = append(ascii, byte(c))
		} else {
			ascii = fmt.Appendf(ascii, "&#%d;", c)
		}
	}
	return ascii, err
}

func (r *rendering) eventsJSON() ([]byte, error) {
	r.use(upcomingFact)
	var coming []*agenda.Occurrence
	if c := r.calendar; c != nil {
		for _, o := range c.merged() {
			if o.Overlaps(c.today, c.to) {
				coming = append(coming, withPublicUID(o))
			}
		}
	}
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(agenda.Events(coming))
	return b.Bytes(), err
}

// withPublicUID puts a hash in place of a UID that may hold an e-mail address or its source's key.
func withPublicUID(o *agenda.Occurrence) *agenda.Occurrence {
	if !address.HasEmail(o.UID) && !o.Item.Source.HasKey() {
		return o
	}
	public := *o
	public.UID = fmt.Sprintf("%x", xxh3.HashString128(o.UID).Bytes())
	return &public
}
