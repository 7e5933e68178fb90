package view

import "time"

// A Week is an entry of the digest. Its links are full addresses.
type Week struct {
	Posts []WeekPost
	// Events are those that were coming when it ended.
	Events []*Event
}

// A WeekPost is a post as it was when its week ended.
type WeekPost struct {
	Headline, Link, Lang string
	// Author is empty where it would repeat Source, which is the source's name.
	Source, Author string
	Date           time.Time
	// Text is its first sentences. A week with many posts has none.
	Text string
}
