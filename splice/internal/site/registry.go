package site

import (
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// ErrUnreadable is the error for an entry that the index names, and that cannot be read.
var ErrUnreadable = errors.New("the entry cannot be read")

// recordPath returns the path of an item's file in the registry, or "" if it is not published there.
func (s *Site) recordPath(it *catalog.Item) string {
	which := s.options.PublishRegistry
	if (which == "all" || which != "" && it.Source.Authoritative) && it.Shown() && !it.Marks.Has(atomstore.Stub) {
		return "registry/" + it.Name() + ".xml"
	}
	return ""
}

// addRegistry adds a Featherweight Publishing Registry: a page of links, and a file for each record.
func (s *Site) addRegistry() {
	if s.options.PublishRegistry == "" {
		return
	}
	var files []string
	for _, source := range s.sources {
		for i := range source.Items {
			it := &source.Items[i]
			path := s.recordPath(it)
			if path == "" {
				continue
			}
			files = append(files, strings.TrimPrefix(path, "registry/"))
			s.add(path, s.sum([]*catalog.Item{it}), func(*rendering) ([]byte, error) {
				switch e := s.catalog.ReadPublic(it); {
				case e == nil:
					return nil, ErrUnreadable
				case e.Record != "":
					return []byte(xmlwrite.Header + e.Record + "\n"), nil
				default:
					return atomstore.Marshal(s.Public(it, e)), nil
				}
			})
		}
	}
	slices.Sort(files)
	s.add("registry/index.html", digest.Sum(0).Text(files...), func(*rendering) ([]byte, error) {
		page := fmt.Appendf(nil, "<!DOCTYPE html>\n<html lang=\"%s\">\n<meta charset=\"utf-8\">\n<title>%s</title>\n<ul>\n",
			html.EscapeString(s.planet.Lang), html.EscapeString(s.options.Name))
		for _, file := range files {
			page = fmt.Appendf(page, "<li><a href=\"%s\">%[1]s</a></li>\n", file)
		}
		return append(page, "</ul>\n</html>\n"...), nil
	})
}
