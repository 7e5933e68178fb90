package members

import (
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/planet/reports"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// A Warning is a reason to think twice about a source that can be read.
type Warning struct {
	Message string
	// Detail may be empty. It holds a stranger's text, which Message never does.
	Detail string
}

func (w Warning) String() string { return strings.TrimSuffix(w.Message+": "+w.Detail, ": ") }

func (v *Preview) warn(detail, format string, args ...any) {
	v.Warnings = append(v.Warnings, Warning{fmt.Sprintf(format, args...), detail})
}

func (v *Preview) warnOfContent(c *catalog.Catalog, now time.Time) {
	s := v.read
	switch {
	case s.IsList || len(s.Items) > 0:
	case len(v.Dropped) > 0:
		v.warn("", "the filters keep nothing of it")
	default:
		v.warn("", "it is empty")
	}

	var undated int
	var local []string
	var newest time.Time
	yearAgo, alive := now.AddDate(-1, 0, 0), false
	for i := range s.Items {
		it := &s.Items[i]
		e := c.Read(it)
		if e == nil || it.Marks.Has(atomstore.Stub) {
			continue
		}
		// A link that has been mended still shows in the id.
		names := []string{e.Link(), e.ID}
		if i := slices.IndexFunc(names, v.leadsToLocalhost); i >= 0 {
			local = append(local, names[i])
		}
		switch alive = alive || it.MayOccur(yearAgo, now.AddDate(100, 0, 0)); {
		case it.Marks.Has(atomstore.CalendarOnly):
		case it.Place().IsZero(), e.Published.IsZero() && it.Place().Unix() == s.State.FirstSuccess.Unix(): // spider has dated it
			undated++
		case it.Place().After(newest):
			newest = it.Place()
		}
	}
	for _, problem := range s.State.Problems {
		if !slices.ContainsFunc(local, func(link string) bool { return strings.Contains(problem, address.Site(link)) }) { // told below
			v.warn(problem, "a part of it cannot be used")
		}
	}
	if slices.ContainsFunc(s.Items, func(it catalog.Item) bool { return it.PublicLink() != it.Link() }) {
		v.warn("", "its posts' links hold what looks like the key in its address, and would be published without that; if it is none, set private = false")
	}
	if undated > 0 {
		v.warn("", "undated posts, which take their place from when they are first read: %d of %d", undated, len(s.Items))
	}
	if len(local) > 0 {
		v.warn(local[0], "links to localhost in %d of %d entries, such as", len(local), len(s.Items))
	}
	switch {
	case alive || undated > 0 || newest.After(yearAgo):
	case !newest.IsZero():
		v.warn("", "nothing in a year: its newest post is from %s", newest.Format(time.DateOnly))
	case len(s.Events) > 0:
		v.warn("", "nothing in a year: all of its events are older")
	}
}

// leadsToLocalhost reports whether a link names its author's own machine, and not the source's server.
func (v *Preview) leadsToLocalhost(link string) bool {
	u, err := url.Parse(link)
	if err != nil || !address.IsWeb(link) || address.Site(link) == address.Site(v.Shown) {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname()) // a name is neither of these two
	return ip.IsLoopback() || ip.IsUnspecified() || strings.HasSuffix("."+strings.ToLower(u.Hostname()), ".localhost")
}

// warnOfDuplicate names the first of the other sources that seems to be the same.
func (v *Preview) warnOfDuplicate(others []*catalog.Source) {
	s := v.read
	if v.Failure != "" || v.Retired {
		return
	}
	newest := s.Items[:min(len(s.Items), 10)]
	for _, other := range others {
		if other.Address == s.Address {
			continue
		}
		switch shared := reports.CountShared(newest, other); {
		case shareAnAddress(s, other):
			v.warn(other.Describe(), "a duplicate, at the same address as")
		case shared > 0 && 2*shared >= len(newest):
			v.warn(other.Describe(), "a duplicate: %d of its newest %d entries also come from", shared, len(newest))
		case len(other.Items) == 0 && other.State.Kind == "" && s.State.Kind == state.Feed &&
			other.Link != "" && address.Canonical(other.Link) == address.Canonical(s.Link):
			// Without a store, the link option is all that is known of the other.
			v.warn(other.Describe(), "perhaps a duplicate, of the same site as")
		default:
			continue
		}
		return
	}
}

// shareAnAddress compares where two sources are configured and found, and where the first says that it is.
func shareAnAddress(s, other *catalog.Source) bool {
	own := []string{s.CurrentAddress(), s.State.Location}
	for _, link := range s.State.Feed.Links {
		if link.Rel == "self" {
			own = append(own, link.Href)
		}
	}
	return slices.ContainsFunc(own, func(name string) bool {
		name = address.Canonical(name)
		return name != "" && (name == address.Canonical(other.CurrentAddress()) || name == address.Canonical(other.State.Location))
	})
}
