package splice

// ConvertTheme writes the planet's Venus templates to a folder, as a native theme.
func (s *Splicer) ConvertTheme(dir string) error { return s.venus.Convert(dir) }

// VenusDocument returns the planet as one Atom feed, in the form that XSLT templates get.
func (s *Site) VenusDocument() ([]byte, error) { return s.routes.VenusDocument() }
