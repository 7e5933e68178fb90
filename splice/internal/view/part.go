package view

// A part's dot is seldom the Page, so whatever it may be leads to the Page's Root and Planet.
// A Source and a Tag have them as fields.

// Root is the Page's.
func (p *Post) Root() string { return p.Source.Root }

// Planet is the Page's.
func (p *Post) Planet() *Planet { return p.Source.Planet }

// Root is the Page's.
func (l *Line) Root() string { return l.Source.Root }

// Planet is the Page's.
func (l *Line) Planet() *Planet { return l.Source.Planet }

// Root is the Page's.
func (e *Event) Root() string { return e.Source.Root }

// Planet is the Page's.
func (e *Event) Planet() *Planet { return e.Source.Planet }
