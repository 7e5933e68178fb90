package feed

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
)

// keptRelations leaves out those for editing and paging. Enclosures go through the skeleton.
var keptRelations = []string{"alternate", "replies", "related", "via", "license", "self", "hub", "successor-version"}

func relation(f field) string {
	rel := strings.ToLower(attr(f.Node, "rel"))
	return cmp.Or(strings.TrimPrefix(rel, "http://www.iana.org/assignments/relation/"), "alternate")
}

// address returns the address that an element holds as an attribute or as text.
func (f field) address() string {
	if href := attr(f.Node, "href", "url", "resource"); href != "" {
		return f.scope.resolve(href)
	}
	// Addresses in CDATA sections are often escaped all the same.
	return f.scope.resolve(strings.ReplaceAll(f.Text(), "&amp;", "&"))
}

// links returns the links of a feed or an entry, with the best alternate first.
func (fs fields) links() []atomstore.Link {
	var links []atomstore.Link
	add := func(f field, rel, mediaType, title string) {
		if href := f.address(); href != "" {
			links = append(links, atomstore.Link{Rel: rel, Href: href, Type: mediaType, Title: title})
		}
	}
	original := fs.first(roleOriginalLink)
	add(original, "alternate", "", "")
	redirected := len(links) > 0
	for _, f := range fs {
		switch f.role {
		case roleLink:
			rel := relation(f)
			if slices.Contains(keptRelations, rel) && (rel != "alternate" || !redirected) {
				add(f, rel, attr(f.Node, "type"), collapse(attr(f.Node, "title")))
			}
		case roleComments:
			if isWeb(trimmed(f.Node)) || strings.HasPrefix(trimmed(f.Node), "/") {
				add(f, "replies", "text/html", "")
			}
		case roleLicense:
			add(f, "license", "", "")
		case roleSource:
			if attr(f.Node, "url") != "" {
				add(f, "via", "", plain(f.Text()))
			}
		}
	}
	slices.SortStableFunc(links, func(a, b atomstore.Link) int { return cmp.Compare(linkRank(a), linkRank(b)) })
	return uniqueLinks(links)
}

func linkRank(l atomstore.Link) int {
	switch {
	case l.Rel != "alternate":
		return 3
	case !isWeb(l.Href):
		return 2
	case l.Type != "" && !strings.Contains(strings.ToLower(l.Type), "html"):
		return 1
	}
	return 0
}

func uniqueLinks(links []atomstore.Link) []atomstore.Link {
	return unique(links, func(l atomstore.Link) [2]string { return [2]string{l.Rel, l.Href} })
}

// entryLinks is links, with a stand-in for a missing alternate: the address of
// content that is kept elsewhere, or else an id that is a web address.
func (fs fields) entryLinks(id string) []atomstore.Link {
	links := fs.links()
	if len(links) > 0 && links[0].Rel == "alternate" {
		return links
	}
	content, guid := fs.first(roleContent), fs.first(roleID)
	href := content.scope.resolve(attr(content.Node, "src"))
	if href == "" && !strings.EqualFold(attr(guid.Node, "isPermaLink"), "false") && (isWeb(id) || strings.HasPrefix(id, "/")) {
		href = guid.scope.resolve(id)
	}
	if href == "" {
		return links
	}
	return slices.Insert(links, 0, atomstore.Link{Rel: "alternate", Href: href})
}

// image returns the address of an icon or a logo.
func (fs fields) image(r role) string {
	for f := range fs.all(r) {
		if slices.ContainsFunc(f.Children, isElement) {
			f.Node = child(f.Node, "url")
		}
		if href := f.address(); href != "" {
			return href
		}
	}
	return ""
}
