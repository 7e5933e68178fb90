package state

// A Kind is what a source turned out to be. One that was never read has none, and counts as a feed.
type Kind string

// The kinds.
const (
	Feed     Kind = "feed"
	Calendar Kind = "calendar"
	Page     Kind = "page"   // an HTML page that lists events
	Sheet    Kind = "events" // a spreadsheet of events
	Pubsub   Kind = "pubsub"
	Registry Kind = "registry"
	List     Kind = "list"
)

// Traits are all that differs between the kinds, once a batch has been got.
type Traits struct {
	// Named kinds cannot be told by what they serve: the config says content_type = KIND.
	Named bool
	// Posts says that the source is expected to post, and so can be inactive.
	Posts bool
	// Syndicated says that a feed reader could subscribe to its address, and a hub push it.
	Syndicated bool
	// Unlisted says that its address is very often its key, and so is never published.
	Unlisted bool
	// LooseIDs go missing, repeat, and change when a blog moves. The other kinds' are taken at their word.
	LooseIDs bool
	// Mirrored sources are followed change by change: a batch leaves out what has not changed,
	// and an entry's dates are part of what is copied.
	Mirrored bool
	// EventsOnly says that a snapshot says nothing of the posts that the address served before, nor
	// of the events that have begun. UpcomingOnly says that its ids hold the start.
	EventsOnly, UpcomingOnly bool
	// Typed says that its events are rows that someone edits, so that less is needed to know one again.
	Typed bool
	// NoBacklog says that new_feed_items does not apply.
	NoBacklog bool
	// NoBackoff says that asking again after a failure is no burden on anyone.
	NoBackoff bool
}

var traits = map[Kind]Traits{
	Feed:     {Posts: true, Syndicated: true, LooseIDs: true},
	Calendar: {Unlisted: true, EventsOnly: true},
	Page:     {EventsOnly: true, UpcomingOnly: true},
	Sheet:    {Named: true, Unlisted: true, EventsOnly: true, UpcomingOnly: true, Typed: true},
	Pubsub:   {Posts: true, Mirrored: true, NoBackoff: true},
	Registry: {Named: true, Posts: true, Mirrored: true, NoBacklog: true},
	List:     {},
}

// Traits returns the kind's row of the table.
func (k Kind) Traits() Traits {
	if k == "" {
		k = Feed
	}
	return traits[k]
}
