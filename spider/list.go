package spider

import (
	"context"
	"fmt"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/format/readinglist"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

// readList keeps a copy of a reading list in its ledger. The caller of Run adds the members to
// the sources, so a list that cannot be read unsubscribes nobody.
func (p *poll) readList(ctx context.Context) error {
	if err := p.openLedger(); err != nil {
		return err
	}
	if len(p.ledger.Members) == 0 { // the copy is lost, whatever the validators say
		p.state.Validators = fetch.Validators{}
	}
	return p.byKnownRoute(ctx, func(_ context.Context, r route, response *fetch.Response) error {
		members, err := readinglist.Parse(p.source.Kind, response.Body, response.ContentType, response.URL)
		if err != nil {
			return err
		}
		if err := p.edit(); err != nil {
			return err
		}
		p.accept(r, response)
		p.state.Kind, p.state.Referrer = state.List, p.mask.address(response.URL)
		p.markRead()
		p.keepMembers(members)
		return nil
	})
}

// keepMembers copies a list's members to the ledger. Their secrets stay in memory only, so a
// list that holds any is read in full on every run.
func (p *poll) keepMembers(members []readinglist.Member) {
	var problems []string
	_, local := fetch.FilePath(p.source.url(), "")
	p.ledger.Members = nil
	for _, m := range members {
		public, url := p.mask.address(m.Address), address.ToFetch(m.Address, local)
		if !local && url != address.ToFetch(m.Address, true) {
			problems = append(problems, fmt.Sprintf("%s: a password in a remote list is not used: give this source a section in the config", public))
		}
		if url != p.mask.address(url) {
			p.secrets.Store(public, url)
			p.state.Validators = fetch.Validators{}
			p.wait(0)
		}
		options := address.PublicOptions(m.Options)
		for key, value := range options {
			options[key] = p.mask.text(value)
		}
		p.ledger.Members = append(p.ledger.Members, state.Member{Address: public, Options: options})
	}
	p.noteProblems(problems)
}

// asListed completes a source with what its reading list said, and the store does not hold.
func (r *run) asListed(source Source) *Source {
	if url, ok := r.secrets.Load(source.Address); ok && source.url() == address.ToFetch(source.Address, false) {
		source.URL, _ = url.(string)
	}
	// A list that redirects is as public as the place where it was found.
	if found := r.sources.Of(source.List).Referrer; found != "" {
		source.List = found
	}
	return &source
}
