package feed

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
)

// keptRelations leaves out those for editing and paging. Enclosures are added with the media.
var keptRelations = set("alternate replies related via license self hub successor-version")

// link tidies a link as gofeed has read it.
func link(rel, href, mediaType, title, length string) atomstore.Link {
	rel = cmp.Or(strings.TrimPrefix(strings.ToLower(rel), "http://www.iana.org/assignments/relation/"), "alternate")
	l := atomstore.Link{Rel: rel, Href: strings.TrimSpace(href), Type: mediaType, Title: collapse(title)}
	if rel == "enclosure" {
		l.Length = byteCount(length)
	}
	return l
}

func byteCount(s string) int64 {
	n, err := strconv.ParseInt(s, 10, 64)
	if err != nil {
		return 0
	}
	return max(n, 0)
}

// commentsLink has no address where the element holds a count, or words.
func commentsLink(text string) atomstore.Link {
	if text = strings.TrimSpace(text); !address.IsHTTP(text) && !strings.HasPrefix(text, "/") {
		text = ""
	}
	return link("replies", text, "text/html", "", "")
}

// linksWhere returns the links whose relation is wanted: the format's own, then those in extensions.
func (r *record) linksWhere(wanted func(rel string) bool) (links []atomstore.Link) {
	add := func(l atomstore.Link) {
		if l.Href != "" && wanted(l.Rel) {
			links = append(links, l)
		}
	}
	for _, l := range r.links {
		add(l)
	}
	for _, e := range r.more.all(roleComments) {
		add(commentsLink(e.Value))
	}
	for _, e := range r.more.all(roleLicense) {
		add(link("license", addressOf(e), "", "", ""))
	}
	for _, e := range r.more.all(roleSource) {
		add(link("via", e.Attrs["url"], "", withoutMarkup(e.Value), ""))
	}
	for _, e := range r.more.all(roleLink) {
		add(link(e.Attrs["rel"], addressOf(e), e.Attrs["type"], e.Attrs["title"], e.Attrs["length"]))
	}
	for _, e := range r.more.all(roleEnclosure) {
		add(link("enclosure", addressOf(e), e.Attrs["type"], e.Attrs["title"], e.Attrs["length"]))
	}
	return links
}

func (r *record) enclosures() []atomstore.Link {
	return r.linksWhere(func(rel string) bool { return rel == "enclosure" })
}

// nextPage returns where a paged or an archived feed (RFC 5005) has its older entries.
func (r *record) nextPage() string {
	links := r.linksWhere(func(rel string) bool { return rel == "next" || rel == "prev-archive" })
	return cmp.Or(HrefOf(links, "next"), HrefOf(links, "prev-archive"))
}

// HrefOf returns the address of the first link with a relation, or "".
func HrefOf(links []atomstore.Link, rel string) string {
	if i := slices.IndexFunc(links, func(l atomstore.Link) bool { return l.Rel == rel }); i >= 0 {
		return links[i].Href
	}
	return ""
}

// keptLinks returns the links of a feed or an entry, with the best alternate first.
func (r *record) keptLinks() []atomstore.Link {
	original := r.more.address(roleOriginalLink)
	links := r.linksWhere(func(rel string) bool { return keptRelations[rel] && (rel != "alternate" || original == "") })
	links = appendLink(links, "alternate", original)
	slices.SortStableFunc(links, func(a, b atomstore.Link) int { return cmp.Compare(linkRank(a), linkRank(b)) })
	return uniqueLinks(links)
}

func linkRank(l atomstore.Link) int {
	switch {
	case l.Rel != "alternate":
		return 3
	case !address.IsHTTP(l.Href):
		return 2
	case l.Type != "" && !strings.Contains(strings.ToLower(l.Type), "html"):
		return 1
	}
	return 0
}

func uniqueLinks(links []atomstore.Link) []atomstore.Link {
	return unique(links, func(l atomstore.Link) [2]string { return [2]string{l.Rel, l.Href} })
}

// withAlternate adds a stand-in for a missing alternate: the address of content that is kept
// elsewhere, or else an id that is a web address.
func (r *record) withAlternate(links []atomstore.Link, s scope) []atomstore.Link {
	if len(links) > 0 && links[0].Rel == "alternate" {
		return links
	}
	href, _ := r.more.note(noteSrc, "")
	if href == "" && r.permalink && (address.IsHTTP(r.id) || strings.HasPrefix(r.id, "/")) {
		href = s.resolve(r.id)
	}
	if href == "" {
		return links
	}
	return slices.Insert(links, 0, atomstore.Link{Rel: "alternate", Href: href})
}
