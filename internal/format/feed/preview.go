package feed

import (
	"cmp"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/problem"
)

// A preview is a feed that was built with the address of its author's own preview server, such
// as Jekyll's localhost:4000.
type preview struct {
	fetched origin   // where the feed came from
	site    origin   // where its author's pages are, or zero if nothing says
	own     []origin // the local ones that the feed's or a post's link has
	left    string   // a local origin that is still linked to
	moved   string   // one that is not
}

type origin struct{ scheme, host, name string }

func originOf(href string) origin {
	if strings.HasPrefix(href, "//") {
		href = "http:" + href
	}
	u, err := url.Parse(href)
	if err != nil || !address.IsHTTP(href) {
		return origin{}
	}
	return origin{u.Scheme, u.Host, strings.ToLower(u.Hostname())}
}

func (o origin) isLocal() bool {
	ip, err := netip.ParseAddr(o.name)
	return o.name == "localhost" || strings.HasSuffix(o.name, ".localhost") || err == nil && (ip.IsLoopback() || ip.IsUnspecified())
}

func (o origin) isPublic() bool { return o.name != "" && !o.isLocal() }

// mayBeLocal is the quick test that spares nearly every text and address a closer look.
func mayBeLocal(s string) bool {
	return strings.Contains(s, "localhost") || strings.Contains(s, "//127.") || strings.Contains(s, "//0.0.0.0") || strings.Contains(s, "//[::")
}

// movePreviewLinks moves addresses from localhost to the source's site, and reports any that it
// cannot be sure of. Ids stay as they are.
func (o *Options) movePreviewLinks(b *batch.Batch) {
	p := preview{fetched: originOf(o.URL)}
	for _, address := range [...]string{o.Site, b.Feed.Link(), HrefOf(b.Feed.Links, "self")} {
		if site := originOf(address); site.isPublic() {
			p.site = cmp.Or(p.site, site)
		}
	}
	guessed := p.site == origin{} && p.fetched.isPublic()
	if guessed {
		p.site = p.fetched
	}
	p.noteOwn(b.Feed.Link())
	for _, e := range b.Entries {
		p.noteOwn(e.Link())
	}
	if len(p.own) == 0 && !p.fetched.isPublic() && !p.site.isPublic() {
		return // a feed on this machine may refer to this machine
	}
	p.feed(&b.Feed)
	b.Next = p.address(b.Next, false)
	for _, e := range b.Entries {
		p.feed(&e.Source.Feed)
		p.links(e.Links, e.Authors)
		for _, t := range entryTexts(e) {
			t.Base, t.HTML = p.address(t.Base, false), p.html(t.HTML)
		}
	}
	switch {
	case p.left != "":
		b.Problems = append(b.Problems, problem.Errorf("local_links", "links lead to %.100s, which readers cannot reach", p.left))
	case p.moved != "" && guessed:
		b.Problems = append(b.Problems, problem.Errorf("mended_links", "links to %.100s now lead to %.100s: set link if the site is elsewhere", p.moved, p.site.host))
	}
}

func (p *preview) noteOwn(link string) {
	const maxOwn = 8
	if !mayBeLocal(link) || len(p.own) == maxOwn {
		return
	}
	if o := originOf(link); o.isLocal() && o != p.fetched && !slices.Contains(p.own, o) {
		p.own = append(p.own, o)
	}
}

func (p *preview) feed(f *atomstore.Feed) {
	f.Icon, f.Logo = p.address(f.Icon, true), p.address(f.Logo, true)
	p.links(f.Links, f.Authors)
}

func (p *preview) links(links []atomstore.Link, people []atomstore.Person) {
	for i := range links {
		links[i].Href = p.address(links[i].Href, true)
	}
	for i := range people {
		people[i].URI = p.address(people[i].URI, true)
	}
}

// address moves an address at the feed's own local origin, and if it cannot be meant for the
// reader's machine, as a picture's cannot, at any other.
func (p *preview) address(address string, unmeant bool) string {
	if !mayBeLocal(address) {
		return address
	}
	o := originOf(address)
	own := slices.ContainsFunc(p.own, func(own origin) bool { return own.host == o.host })
	switch {
	case !own && (!o.isLocal() || unmeant && !p.fetched.isPublic()):
	case p.site.isPublic() && (own || unmeant):
		p.moved = o.host
		_, rest, _ := strings.Cut(address, o.host)
		return p.site.scheme + "://" + p.site.host + rest
	case o.name != p.fetched.name:
		p.left = o.host
	}
	return address
}

var (
	// addressTag matches a start tag that may hold addresses, and the text after it.
	addressTag = regexp.MustCompile(`(?i)<(?:a|img|source|video|audio|iframe|embed|object)\s[^<>]*>(?:<code>)?[^<]*`)
	// Hugo's preview server writes addresses with no scheme.
	webAddress = regexp.MustCompile(`(?:https?:|\B)//[^\s"'<>]+`)
)

// html leaves alone a link that shows its local address, as one in a tutorial does.
func (p *preview) html(html string) string {
	if !mayBeLocal(html) {
		return html
	}
	return addressTag.ReplaceAllStringFunc(html, func(match string) string {
		tag, text, _ := strings.Cut(match, ">")
		isLink := strings.EqualFold(strings.TrimSpace(tag[:3]), "<a")
		if isLink && mayBeLocal("//"+strings.TrimPrefix(text, "<code>")) {
			return match
		}
		return webAddress.ReplaceAllStringFunc(tag, func(address string) string { return p.address(address, !isLink) }) + ">" + text
	})
}
