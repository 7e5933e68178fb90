package retention

import "github.com/vesper-planet/vesper/internal/selection/catalog"

// A TakenDown is a post that was hidden or erased.
type TakenDown struct {
	// Source is the name of its source. Only Link is set for a post that is not stored.
	Title, Link, Source string
	// Name is in its page's path and its anchor.
	Name string
}

// Page returns a name for the post that no other has, and that the commands take.
func (t TakenDown) Page() string { return "posts/" + t.Name + ".html" }

func takenDown(it *catalog.Item) TakenDown {
	return TakenDown{Title: it.Headline(), Link: it.Link(), Source: it.Source.Name, Name: it.Name()}
}

func (s sighting) takenDown() TakenDown {
	post := s.post()
	return TakenDown{Title: post.Title, Link: post.Link, Source: s.shown(), Name: s.name()}
}
