package spider

import "slices"

// maxFormerLinks bounds what is kept of a post whose feed gives it a new address each time.
const maxFormerLinks = 16

// keepFormerLinks has a sanitized entry remember the addresses that it has had, so that a post
// that was hidden by its address stays hidden when its author changes that.
func (in *ingest) keepFormerLinks(it *item) {
	it.FormerLinks = nil
	row := in.stored[it.key]
	if row == nil {
		return
	}
	links := slices.DeleteFunc(append(row.FormerLinks(), row.Link()), func(link string) bool {
		return link == "" || link == it.Link() || canonical(link) == canonical(it.Link())
	})
	if len(links) > maxFormerLinks { // the first and the latest are those that people know
		links = slices.Delete(links, maxFormerLinks/2, len(links)-maxFormerLinks/2)
	}
	if len(links) > 0 {
		it.FormerLinks = links
	}
}
