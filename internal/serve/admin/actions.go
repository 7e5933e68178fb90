package admin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/vesper-planet/vesper/internal/planet"
)

const (
	latestPosts = 20
	// readWithin is how long the operator waits for a poll. It goes on without them.
	readWithin = 8 * time.Second
)

func (p *Page) overview(v *visit) error {
	o, err := v.planet.Overview(v.r.Context(), latestPosts)
	if err != nil {
		return err
	}
	v.Sources, v.Posts = o.Sources, o.Latest
	slices.SortStableFunc(v.Sources, func(a, b planet.Status) int { return planet.Urgency(a.State) - planet.Urgency(b.State) })
	v.Hidden = v.planet.Config.Planet.Hide
	v.render("overview.html", http.StatusOK)
	return nil
}

func (p *Page) why(v *visit) (err error) {
	if v.Question = strings.TrimSpace(v.r.Form.Get("url")); v.Question != "" {
		if v.Answers, err = v.planet.Why(v.r.Context(), v.Question); err != nil {
			return err
		}
	}
	v.render("why.html", http.StatusOK)
	return nil
}

// edit changes the config, as it is once no other edit is under way.
func (p *Page) edit(change func(*planet.Live) error) error {
	p.editing.Lock()
	defer p.editing.Unlock()
	return change(p.server.Planet())
}

// named returns the post or source that a form names.
func (v *visit) named() (string, error) {
	name := strings.TrimSpace(v.r.Form.Get("url"))
	if name == "" || strings.ContainsFunc(name, unicode.IsControl) {
		return "", errors.New("give one address or id")
	}
	return name, nil
}

func (p *Page) confirmRemove(v *visit) error {
	v.Question = v.r.Form.Get("url")
	v.render("remove.html", http.StatusOK)
	return nil
}

func (p *Page) remove(v *visit) (string, error) {
	name, err := v.named()
	if err != nil {
		return "", err
	}
	err = p.edit(func(l *planet.Live) (err error) {
		name, err = l.Remove(v.r.Context(), name)
		return err
	})
	return "Removed " + name + ".", err
}

func (p *Page) hide(v *visit) (string, error) {
	name, err := v.named()
	if err != nil {
		return "", err
	}
	var found []planet.TakenDown
	err = p.edit(func(l *planet.Live) (err error) {
		found, err = l.Hide(v.r.Context(), name)
		return err
	})
	if len(found) == 0 {
		return "No stored post has that address. If one comes, it will be hidden.", err
	}
	return "The post is hidden.", err
}

func (p *Page) unhide(v *visit) (string, error) {
	name, err := v.named()
	if err != nil {
		return "", err
	}
	return "The post is no longer hidden.", p.edit(func(l *planet.Live) error { return l.Unhide(v.r.Context(), name) })
}

// read polls, and reports whether that ended in time.
func (p *Page) read(v *visit, address string) bool {
	ctx, cancel := context.WithTimeout(v.r.Context(), readWithin)
	defer cancel()
	return p.server.Refresh(ctx, address) == nil
}

func (p *Page) refresh(v *visit) (string, error) {
	if !p.read(v, v.r.PostForm.Get("url")) {
		return "Still reading. Load this page again in a moment.", nil
	}
	return "Refreshed.", nil
}

func (p *Page) planExpunge(v *visit) (err error) {
	if v.Plan, err = v.planet.PlanExpunge(); err == nil {
		v.render("expunge.html", http.StatusOK)
	}
	return err
}

func (p *Page) expunge(v *visit) (string, error) {
	expunged, err := p.server.Expunge(v.r.Context())
	entries := 0
	for _, x := range expunged {
		entries += x.Entries
	}
	return fmt.Sprintf("Entries expunged: %d.", entries), err
}
