package admin

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/members"
	"github.com/vesper-planet/vesper/internal/planet/reports"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/state"
)

const (
	latestPosts = 20
	// firstSources is as many as leave the rest of the first page within reach.
	firstSources   = 6
	sourcesPerPage = 50
	// attention is the filter for the sources that wait for the operator.
	attention = "attention"
)

// An overview is the first page.
type overview struct {
	reports.Overview
	// Attention counts the sources that need it.
	Attention int
	Warnings  some[config.Problem]
	Removed   some[config.Removed]
}

// A listing is some of the sources, and the filter that chose them.
type listing struct {
	Totals       []reports.Total
	Query, State string
	// All counts the planet's sources, and Found those that the filter lets through.
	All, Found int
	Sources    []reports.Status
	// Previous and Next are the addresses of the other pages, or "".
	Previous, Next string
}

// needsAttention leaves out the blogs that are merely quiet, of which an old planet has hundreds.
func needsAttention(s reports.Status) bool { return s.HasProblem() && s.State != state.Inactive }

func newListing(all []reports.Status, query, inState string) *listing {
	l := &listing{Totals: reports.Totals(all), Query: strings.TrimSpace(query), State: inState, All: len(all)}
	words := strings.Fields(catalog.Fold(l.Query))
	for _, s := range all {
		text := catalog.Fold(s.Name + " " + s.URL + " " + s.Message + " " + string(s.State))
		lacks := func(word string) bool { return !strings.Contains(text, word) }
		if !slices.ContainsFunc(words, lacks) && (inState == "" || inState == string(s.State) || inState == attention && needsAttention(s)) {
			l.Sources = append(l.Sources, s)
		}
	}
	urgency := func(s reports.Status) int {
		if needsAttention(s) {
			return 2*reports.Urgency(s.State) - 1
		}
		return 2 * reports.Urgency(s.State)
	}
	slices.SortStableFunc(l.Sources, func(a, b reports.Status) int { return urgency(a) - urgency(b) })
	l.Found = len(l.Sources)
	return l
}

func (p *Page) overview(v *visit) error {
	o, err := reports.OverviewOf(v.r.Context(), v.Planet, latestPosts)
	if err != nil {
		return err
	}
	slices.Reverse(o.Hidden) // the last to be hidden is the likeliest mistake
	v.Listing = newListing(o.Sources, "", attention)
	removed, err := members.Removed(v.Planet)
	if err != nil {
		return err
	}
	v.Overview = &overview{o, v.Listing.Found, firstOf(v.Planet.Warnings()), firstOf(removed)}
	if len(o.Sources) <= firstSources {
		v.Listing = newListing(o.Sources, "", "")
	}
	v.Listing.Sources = v.Listing.Sources[:min(v.Listing.Found, firstSources)]
	v.render("overview.html", http.StatusOK)
	return nil
}

func (p *Page) sources(v *visit) error {
	all, err := reports.Statuses(v.r.Context(), v.Planet)
	if err != nil {
		return err
	}
	l := newListing(all, v.r.Form.Get("q"), v.r.Form.Get("state"))
	from, _ := strconv.Atoi(v.r.Form.Get("from")) // none is the start
	from = max(min(from, l.Found), 0)
	link := func(from int) string {
		return "sources?" + url.Values{"q": {l.Query}, "state": {l.State}, "from": {strconv.Itoa(from)}}.Encode()
	}
	if from > 0 {
		l.Previous = link(max(from-sourcesPerPage, 0))
	}
	if from+sourcesPerPage < l.Found {
		l.Next = link(from + sourcesPerPage)
	}
	l.Sources, v.Listing = l.Sources[from:min(from+sourcesPerPage, l.Found)], l
	v.render("sources.html", http.StatusOK)
	return nil
}

func (p *Page) source(v *visit) error {
	if v.findSource() {
		v.render("source.html", http.StatusOK)
	}
	return nil
}

// findSource sets the source that a page is about, or else answers that there is none.
func (v *visit) findSource() bool {
	var err error
	if v.Source, err = v.statusOf(v.Planet, v.r.Form.Get("url")); err != nil {
		v.Note = failure(strings.TrimPrefix(v.Note.Text+"; "+err.Error(), "; "))
		v.render("failure.html", http.StatusNotFound)
	}
	return err == nil
}

func sourcePage(source string) string { return pageOf("source", source) }

func (v *visit) statusOf(l *planet.Planet, source string) (*reports.Status, error) {
	all, err := reports.Statuses(v.r.Context(), l)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(all, func(s reports.Status) bool { return s.URL == source })
	if i < 0 {
		return nil, fmt.Errorf("%s is not a source of the planet", address.Public(source))
	}
	return &all[i], nil
}

func (p *Page) why(v *visit) (err error) {
	if v.Question = strings.TrimSpace(v.r.Form.Get("url")); v.Question != "" {
		if v.Answers, err = reports.Why(v.r.Context(), v.Planet, v.Question); err != nil {
			return err
		}
	}
	v.render("why.html", http.StatusOK)
	return nil
}
