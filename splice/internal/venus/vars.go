package venus

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/venus/venusxml"
	"github.com/vesper-planet/vesper/sanitize"
	"github.com/vesper-planet/vesper/splice/internal/feeds"
	"github.com/vesper-planet/vesper/splice/internal/htmltmpl"
)

// machineDates gives the layouts behind the endings of a date's variables.
var machineDates = map[string]string{"_iso": "2006-01-02T15:04:05-07:00", "_822": time.RFC1123Z}

// A scope collects variables.
type scope struct {
	htmltmpl.Vars
	format func(time.Time) string
}

func (s scope) text(name, value string) { s.Vars[name] = htmltmpl.Text(value) }

func (s scope) html(name string, t atomstore.Text) { s.Vars[name] = htmltmpl.HTML(t.HTML) }

func (s scope) title(t atomstore.Text) {
	s.html("title", t)
	s.text("title_plain", sanitize.Text(t.HTML))
}

func (s scope) author(p atomstore.Person) {
	s.text("author", p.Name)
	s.text("author_name", p.Name)
	s.text("author_email", p.Email)
	s.text("author_uri", p.URI)
}

func (s scope) date(name string, t time.Time) {
	if t.IsZero() {
		return
	}
	s.text(name, s.format(t))
	for ending, layout := range machineDates {
		s.text(name+ending, t.UTC().Format(layout))
	}
}

var markup = regexp.MustCompile(`<[a-zA-Z][^<>@]*>|&#?\w+;`)

// option sets a value from the config. The operator's own may be markup, as in Venus.
func (s scope) option(name, value string, trusted bool) {
	if trusted && markup.MatchString(value) {
		s.Vars[name] = htmltmpl.HTML(value)
	} else {
		s.text(name, value)
	}
}

// Vars returns the variables of an htmltmpl template.
func (t *Template) Vars(in *Input) htmltmpl.Vars {
	top := scope{htmltmpl.Vars{}, in.formatter(t.DateFormat)}
	for key, value := range t.Options {
		top.option(key, value, true)
	}
	feed, feedType := t.feed(in)
	for name, value := range map[string]string{
		"name": in.Name, "link": in.Link, "owner_name": in.OwnerName, "owner_email": in.OwnerEmail,
		"title": in.Name, "title_plain": in.Name, "author": in.OwnerName, "author_name": in.OwnerName,
		"generator": "Vesper", "pubsubhubbub_hub": in.Hub, "feed": feed, "feedtype": feedType, "id": feed,
		"url": in.Folder + strings.TrimSuffix(in.Path, path.Ext(in.Path)), "fullurl": in.Folder + in.Path,
	} {
		top.text(name, value)
	}
	for _, name := range []string{"date", "last_updated"} {
		top.Vars[name] = htmltmpl.Lazy(func() string { return top.format(in.Now()) })
		for ending, layout := range machineDates {
			top.Vars[name+ending] = htmltmpl.Lazy(func() string { return in.Now().UTC().Format(layout) })
		}
	}

	channels := make([]htmltmpl.Vars, len(in.Sources))
	bySource := make(map[*catalog.Source]htmltmpl.Vars, len(in.Sources))
	for i, s := range in.Sources {
		channels[i] = t.channel(in, s, top.format)
		bySource[s] = channels[i]
	}
	items := make([]htmltmpl.Vars, len(in.Posts))
	formatDay, lastDay := in.formatter(t.NewDateFormat), ""
	for i, p := range in.Posts {
		item, day := itemOf(p, top.format), formatDay(p.Place)
		for name, value := range bySource[p.From] {
			item.Vars["channel_"+name] = value
		}
		if day != lastDay {
			item.text("new_date", day)
		}
		if i == 0 || day != lastDay || p.From != in.Posts[i-1].From {
			item.text("new_channel", sourceID(p.From))
		}
		items[i], lastDay = item.Vars, day
	}
	top.Vars["Channels"], top.Vars["Items"] = htmltmpl.Loop(channels), htmltmpl.Loop(items)
	return top.Vars
}

func (t *Template) channel(in *Input, source *catalog.Source, format func(time.Time) string) htmltmpl.Vars {
	s, f := scope{make(htmltmpl.Vars, 24+len(source.Options)), format}, &source.State.Feed
	s.text("id", sourceID(source))
	s.text("url", feeds.Address(source))
	s.title(f.Title)
	s.html("subtitle", f.Subtitle)
	s.html("rights", f.Rights)
	s.author(first(f.Authors))
	s.text("icon", source.Publishable(f.Icon))
	s.text("logo", source.Publishable(f.Logo))
	s.text("language", cmp.Or(f.Lang, f.Title.Lang))
	s.text("message", in.Publish(message(source), source))
	s.text("css-id", venusxml.CSSID(source.Name))
	s.date("last_updated", source.LastPost)
	s.date("updated", source.LastPost)
	for key, value := range source.Options {
		s.option(key, value, t.layout.typed[source.Address] || value == t.layout.spec.Defaults.Options[key])
	}
	s.text("name", source.Name)
	s.text("link", source.Link)
	return s.Vars
}

func itemOf(p Post, format func(time.Time) string) scope {
	s := scope{make(htmltmpl.Vars, 64), format}
	s.text("id", p.ID)
	s.text("link", p.Link())
	s.text("guid_isPermaLink", strconv.FormatBool(p.ID == p.Link()))
	s.title(p.Title)
	s.text("title_language", p.Title.Lang)
	s.html("content", p.Body())
	s.text("content_language", p.Body().Lang)
	s.html("summary", p.Summary)
	s.text("summary_language", p.Summary.Lang)
	s.html("excerpt", p.Excerpt)
	s.html("rights", p.Rights)
	s.author(first(p.Authors))
	s.text("creator", first(p.Authors).Name)
	s.text("category", first(p.Categories).Term)
	s.date("date", p.Place)
	s.date("published", p.Published)
	if p.Updated.After(p.Place) {
		s.date("updated", p.Updated)
	} else {
		s.date("updated", p.Place)
	}
	if i := slices.IndexFunc(p.Links, func(l atomstore.Link) bool { return l.Rel == "enclosure" }); i >= 0 {
		s.text("enclosure_href", p.Links[i].Href)
		s.text("enclosure_type", p.Links[i].Type)
		s.text("enclosure_length", strconv.FormatInt(p.Links[i].Length, 10))
	}
	return s
}
