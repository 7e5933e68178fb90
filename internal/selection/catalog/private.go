package catalog

import (
	"html"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/store/index"
)

// secrets are what the site must not tell of a source's addresses. That an address holds a key is
// a guess, so it is taken out of what is published, and stays in the store.
type secrets struct {
	addresses []privateAddress
	keys      address.Hider
	sum       digest.Sum
}

// A privateAddress is one of a source's own that is not published.
type privateAddress struct {
	// start has no scheme, and is the same in HTML.
	start, host string
	pattern     func() *regexp.Regexp
}

// findSecrets looks at every address that the source is or was read at.
func (s *Source) findSecrets() {
	var keys []address.Key
	all := slices.Concat(s.State.Earlier, []string{s.Address, s.State.Current, s.Current, s.State.Location})
	for _, own := range slices.Compact(all) {
		var found []address.Key
		if !s.Public {
			found = address.Keys(own)
		}
		isCalendar := s.isCalendar() && (own == s.State.Location || !s.State.Discovered)
		if found != nil || s.Private || isCalendar {
			s.secrets.addAddress(own)
		}
		keys = append(keys, found...)
	}
	if keys != nil {
		s.secrets.keys = address.NewHider(keys)
	}
	if s.HasKey() {
		s.State.Feed = s.publicFeed(s.State.Feed)
	}
}

func (c *secrets) addAddress(own string) {
	_, text, remote := strings.Cut(own, "://")
	host, path, _ := strings.Cut(text, "/")
	if !remote || path == "" {
		return
	}
	// What follows tells /feed from /feedback, and from /feed/post.
	end := `$|[#?"<\s]`
	if strings.Contains(path, "?") {
		end += `|[&/]`
	}
	start, _, _ := strings.Cut(text, "&")
	c.sum = c.sum.Text(text)
	c.addresses = append(c.addresses, privateAddress{start, host, sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:` + regexp.QuoteMeta(text) + `|` + regexp.QuoteMeta(html.EscapeString(text)) + `)(` + end + `)`)
	})})
}

// isCalendar goes by the address while the source has not been read there.
func (s *Source) isCalendar() bool {
	return s.State.Kind.Traits().Unlisted || s.isUnread() && address.LooksLikeCalendar(s.CurrentAddress())
}

// IsUnlisted reports whether the source's address is kept off the site.
func (s *Source) IsUnlisted() bool {
	return s.Private || s.isCalendar() || !s.Public && (address.IsPrivate(s.CurrentAddress()) || address.IsPrivate(s.State.Location))
}

// Publishable returns an address that the source gives of itself, or "" if it may hold a key.
// Feeds repeat their own address, key and all, in their id and links.
func (s *Source) Publishable(own string) string {
	if s.Private || s.Disowned() || !s.Public && address.HasKeyInQuery(own) || s.WithoutKey(own) != own {
		return ""
	}
	return own
}

// HasKey reports whether one of the source's addresses is private.
func (s *Source) HasKey() bool { return s.secrets.addresses != nil || s.secrets.keys != nil }

// KeyDigest changes with what WithoutKey takes out.
func (s *Source) KeyDigest() digest.Sum { return s.secrets.sum.Add(uint64(len(s.secrets.keys))) }

// WithoutKey cuts the source's private addresses down to their hosts, wherever a text has them,
// and puts a stand-in in the place of any key that is left.
func (s *Source) WithoutKey(text string) string {
	for _, own := range s.secrets.addresses {
		if strings.Contains(text, own.start) {
			text = own.pattern().ReplaceAllString(text, strings.ReplaceAll(own.host, "$", "$$")+"/${1}")
		}
	}
	return s.secrets.keys.Hide(text)
}

// ReadPublic is ReadShown for an entry that is to be published.
func (c *Catalog) ReadPublic(it *Item) *atomstore.Entry {
	return it.Source.PublicEntry(c.ReadShown(it))
}

// PublicEntry applies WithoutKey to all of an entry, which may be nil, and leaves that as it is.
func (s *Source) PublicEntry(stored *atomstore.Entry) *atomstore.Entry {
	if stored == nil || !s.HasKey() {
		return stored
	}
	e := *stored
	e.Source.Feed = atomstore.Feed{}
	rewrite(reflect.ValueOf(&e).Elem(), s.WithoutKey)
	e.Source.Feed = s.publicFeed(stored.Source.Feed)
	return &e
}

// PublicLink is the Link of the entry that ReadPublic returns.
func (it *Item) PublicLink() string { return it.Source.WithoutKey(it.Link()) }

// publicFeed leaves out a feed's addresses that would lead nowhere without the key.
func (s *Source) publicFeed(f atomstore.Feed) atomstore.Feed {
	for _, own := range []*string{&f.ID, &f.Icon, &f.Logo} {
		if s.WithoutKey(*own) != *own {
			*own = ""
		}
	}
	f.Links = slices.DeleteFunc(slices.Clone(f.Links), func(l atomstore.Link) bool { return s.WithoutKey(l.Href) != l.Href })
	rewrite(reflect.ValueOf(&f).Elem(), s.WithoutKey)
	return f
}

// publicRows takes the keys out of the words that lists show. The links stay, since the hide list goes by them.
func (s *Source) publicRows(store *atomstore.Store, rows []index.Row) []index.Row {
	if !s.HasKey() {
		return rows
	}
	rows = slices.Clone(rows)
	for i := range rows {
		words := strings.Join(slices.AppendSeq([]string{rows[i].Headline(), rows[i].Byline()}, rows[i].Tags()), "\n")
		if s.WithoutKey(words) == words {
			continue
		}
		e := &atomstore.Entry{Place: rows[i].Place()}
		if stored, err := store.Read(s.Key, rows[i].Key); err == nil { // whoever shows it reports the damage
			s.pickVersion(stored)
			e = s.PublicEntry(stored)
			e.Links, e.FormerLinks = stored.Links, stored.FormerLinks
		}
		public := index.NewRow(e, nil)
		public.Key, public.Revision, public.Keys, public.WasReplaced = rows[i].Key, rows[i].Revision, rows[i].Keys, rows[i].WasReplaced
		rows[i] = public
	}
	return rows
}

// rewrite changes every string in a value, so that a field that is added cannot be forgotten.
// What the value points to is copied first.
func rewrite(v reflect.Value, change func(string) string) {
	switch {
	case !v.CanSet() || v.IsZero() || v.Type() == reflect.TypeFor[*time.Location]():
	case v.Kind() == reflect.String:
		v.SetString(change(v.String()))
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			rewrite(v.Field(i), change)
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			rewrite(v.Index(i), change)
		}
	case v.Kind() == reflect.Pointer:
		copied := reflect.New(v.Type().Elem())
		copied.Elem().Set(v.Elem())
		rewrite(copied.Elem(), change)
		v.Set(copied)
	}
}
