package splice

import "github.com/vesper-planet/vesper/splice/internal/venus"

// Venus returns what was read for Options.Venus. It is for the vesper command.
func (s *Splicer) Venus() *venus.Layout { return s.venus }

// VenusDocument returns the planet as one Atom feed, in the form that XSLT templates get.
func (s *Site) VenusDocument() ([]byte, error) { return s.routes.VenusDocument() }
