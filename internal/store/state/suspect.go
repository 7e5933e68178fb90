package state

import (
	"fmt"
	"time"

	"github.com/vesper-planet/vesper/internal/problem"
)

// A Suspect is a feed that seems to have become another one, as when its domain has lapsed.
type Suspect struct {
	Since  time.Time `json:"since"`
	Reason string    `json:"reason"`
	// Title and Sample, of its posts' titles, are what it now says. They are never published.
	Title  string   `json:"title,omitempty"`
	Sample []string `json:"sample,omitempty"`
}

var heldBack = problem.New("held_back", "held back")

// Notice says why the feed is held, in words that are safe to publish.
func (s *Suspect) Notice() string {
	return heldBack.Because(problem.Plain(s.Reason)).Error()
}

// Evidence is what the operator needs to judge the feed. It may be spam.
func (s *Suspect) Evidence() string {
	return fmt.Sprintf("it now calls itself %q, with posts such as %q", s.Title, s.Sample)
}
