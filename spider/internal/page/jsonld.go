package page

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/feed"
	"github.com/vesper-planet/vesper/spider/internal/calendar"
)

// An object is a JSON-LD node. Any of its values may be text, a node, or a list of either.
type object = map[string]any

var (
	// eventTypes are schema.org's subtypes of Event whose names do not end in "Event".
	eventTypes = []string{"Festival", "Hackathon", "CourseInstance", "EventSeries"}
	// notEvents end in "Event", but are nothing to go to.
	notEvents = []string{"PublicationEvent", "BroadcastEvent", "OnDemandEvent", "DeliveryEvent"}
	// listingKeys lead to what a page lists. Others, such as "about", lead to what it only mentions.
	listingKeys = []string{
		"@graph", "mainEntity", "itemListElement", "item", "event", "events", "subEvent", "subEvents", "hasCourseInstance",
	}
	addressKeys = []string{"streetAddress", "addressLocality", "addressRegion", "postalCode", "addressCountry"}
)

// A graph is the nodes of all scripts of a page, which may refer to each other.
type graph struct {
	byID   map[string]object
	events []object
}

func readJSONLD(scripts []string) (listings []listing, problems []error) {
	g := graph{byID: map[string]object{}}
	for i, script := range scripts {
		d := json.NewDecoder(bytes.NewReader(scriptJSON(script)))
		for {
			var v any
			if err := d.Decode(&v); err != nil {
				if !errors.Is(err, io.EOF) && (strings.Contains(script, `Event"`) || strings.Contains(script, "startDate")) {
					problems = append(problems, fmt.Errorf("JSON-LD script %d: %w", i+1, err))
				}
				break
			}
			g.walk(v)
		}
	}
	for _, o := range g.events {
		listings = append(listings, g.listing(o))
	}
	return listings, problems
}

// scriptJSON returns the JSON of a script, mended and without the wrappers that templates put around it.
func scriptJSON(s string) []byte {
	s = strings.Replace(s, "<![CDATA[", "", 1)
	if end := strings.LastIndex(s, "]]>"); end >= 0 && !strings.Contains(s[end:], "}") {
		s = s[:end]
	}
	s = strings.TrimRight(strings.TrimSuffix(strings.TrimSpace(s), "-->"), " \t\r\n;/*")
	s = s[max(strings.IndexAny(s, "{["), 0):]
	return feed.RepairJSON(strings.ReplaceAll(s, "\t", " "))
}

func (g *graph) walk(v any) {
	for _, item := range each(v) {
		o, ok := item.(object)
		if !ok {
			if list, ok := item.([]any); ok {
				g.walk(list)
			}
			continue
		}
		if id, ok := o["@id"].(string); ok && len(o) > len(g.byID[id]) {
			g.byID[id] = o
		}
		// A series, or a bare reference to an event, has no start and is no fault.
		if isEvent(o) && (o["startDate"] != nil || o["name"] != nil && o["subEvent"] == nil) {
			g.events = append(g.events, o)
		}
		for _, key := range listingKeys {
			g.walk(o[key])
		}
	}
}

func each(v any) []any {
	if list, ok := v.([]any); ok || v == nil {
		return list
	}
	return []any{v}
}

func isEvent(o object) bool {
	return slices.ContainsFunc(slices.Concat(each(o["@type"]), each(o["type"])), func(v any) bool {
		name, _ := v.(string)
		name = name[strings.LastIndexAny(name, "/:#")+1:]
		return slices.Contains(eventTypes, name) ||
			strings.HasSuffix(strings.ToLower(name), "event") && !slices.Contains(notEvents, name)
	})
}

func (g *graph) listing(o object) listing {
	status := strings.ToLower(text(o["eventStatus"], "@id"))
	l := listing{
		name: line(o["name"]), start: line(o["startDate"]), end: line(o["endDate"]),
		url:     text(o["url"], "@id"),
		content: description(text(o["description"], "@value")),
		// A postponed event keeps its old date until it has a new one, and nobody should go then.
		cancelled: strings.Contains(status, "cancel") || strings.Contains(status, "postponed"),
	}
	if id := text(o["@id"], ""); l.url == "" && strings.HasPrefix(id, "http") {
		l.url = id
	}
	var places []string
	for _, v := range each(o["location"]) {
		places = append(places, g.place(v))
	}
	l.location = joinPlace(places)
	for _, v := range each(o["organizer"]) {
		l.organizer = cmp.Or(l.organizer, g.name(v))
	}
	for _, v := range each(o["keywords"]) {
		for term := range strings.SplitSeq(line(v), ",") {
			if term = strings.TrimSpace(term); term != "" {
				l.categories = append(l.categories, term)
			}
		}
	}
	return l
}

// node returns the fullest description of a node that may be only referred to, or nil for text.
func (g *graph) node(v any) object {
	o, _ := v.(object)
	if id, ok := o["@id"].(string); ok && len(g.byID[id]) > len(o) {
		return g.byID[id]
	}
	return o
}

func (g *graph) name(v any) string {
	if o := g.node(v); o != nil {
		return cmp.Or(line(o["name"]), line(o))
	}
	return line(v)
}

// place describes a Place, a PostalAddress, a VirtualLocation or text.
func (g *graph) place(v any) string {
	o := g.node(v)
	parts := []string{g.name(v)}
	address := o
	if list := each(o["address"]); len(list) > 0 {
		if address = g.node(list[0]); address == nil {
			parts = append(parts, line(list[0]))
		}
	}
	for _, key := range addressKeys {
		parts = append(parts, g.name(address[key]))
	}
	// The address of a meeting online is the way to it. That of a hall is only its site.
	link := clip(text(o["url"], "@id"))
	if strings.HasSuffix(text(o["@type"], ""), "VirtualLocation") {
		parts = append(parts, link)
	}
	return cmp.Or(joinPlace(parts), link)
}

// text returns a value's text: itself, the first of a list, or what a node has under key.
func text(v any, key string) string {
	switch v := v.(type) {
	case string:
		return strings.TrimSpace(v)
	case float64:
		return fmt.Sprintf("%.0f", v) // a postal code
	case object:
		return text(v[key], key)
	case []any:
		if len(v) > 0 {
			return text(v[0], key)
		}
	}
	return ""
}

// line returns one line of plain text. JSON-LD should have no HTML entities or tags, but templates
// put them in, some of them twice.
func line(v any) string {
	return calendar.Line(clip(text(v, "@value")), " ")
}

func description(s string) string {
	if !strings.Contains(s, "</") {
		// The Events Calendar escapes its HTML, and its line breaks twice.
		s = strings.ReplaceAll(html.UnescapeString(s), `\n`, "\n")
	}
	return calendar.Description(strings.TrimSpace(s))
}
