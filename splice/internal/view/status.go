package view

import "time"

// Status is how a source is doing.
type Status struct {
	Source *Source
	// Address tells the source from others of its name or host. It is text, and no link.
	Address string
	// Message is in the page's language, as far as the theme's words reach.
	Message string
	// FailingSince and LastPost may be zero.
	FailingSince, LastPost time.Time
	Entries                int
	// Held is the latest few posts that are not in the river, and why.
	Held []Held
}

// Held is a post that was held back.
type Held struct {
	Headline, Link, Reason string
}

// Health is how all sources are doing.
type Health struct {
	// Totals and Problems are in order of urgency, and Others by name.
	Totals           []Total
	Problems, Others []Status
}

// A Total is the number of sources in one state.
type Total struct {
	State string
	Count int
}
