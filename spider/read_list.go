package spider

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/readinglist"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

// readList gets a reading list's members, of which the ledger keeps a copy. The caller of Run adds
// them to the sources, so a list that cannot be read unsubscribes nobody.
func (r *reader) readList(ctx context.Context) error {
	l, err := r.ledger()
	if err != nil {
		return err
	}
	if len(l.Members) == 0 { // the copy is lost, whatever the validators say
		r.out.contact.Validators = fetch.Validators{}
	}
	return r.byKnownLocation(ctx, func(_ context.Context, at location, response *fetch.Response) error {
		members, err := readinglist.Parse(r.source.Kind, response.Body, response.ContentType, response.URL)
		if err != nil {
			return err
		}
		r.accept(at, response)
		r.out.contact.Kind, r.out.contact.Referrer = state.List, r.mask.address(response.URL)
		r.keepMembers(members)
		return nil
	})
}

// keepMembers takes the secrets out of a list's members. Those stay in memory only, so a
// list that holds any is read in full on every run.
func (r *reader) keepMembers(members []readinglist.Member) {
	b := &batch.Batch{}
	_, local := fetch.FilePath(r.source.url(), "")
	for _, m := range members {
		public, url := r.mask.address(m.Address), address.ToFetch(m.Address, local)
		if !local && url != address.ToFetch(m.Address, true) {
			b.Problems = append(b.Problems, fmt.Errorf("%s: a password in a remote list is not used: give this source a section in the config", public))
		}
		if url != r.mask.address(url) {
			r.spider.secrets.Store(public, url)
			r.out.contact.Validators, r.out.contact.WaitUntil = fetch.Validators{}, time.Time{}
		}
		options := address.PublicOptions(m.Options)
		for key, value := range options {
			options[key] = r.mask.text(value)
		}
		r.out.members = append(r.out.members, ledger.Member{Address: public, Options: options})
	}
	r.out.batch = b
}

// completeMember adds to a source what its reading list said, and the store does not hold.
func (s *Spider) completeMember(source *Source, states *state.Sources) {
	listed := cmp.Or(source.Current, source.Address)
	if url, ok := s.secrets.Load(listed); ok && source.url() == address.ToFetch(listed, false) {
		source.URL, _ = url.(string)
	}
	// A list that redirects is as public as the place where it was found.
	if found := states.Of(source.List).Referrer; found != "" {
		source.List = found
	}
}
