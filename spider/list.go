package spider

import (
	"context"
	"fmt"
	"strings"

	"github.com/vesper-planet/vesper/internal/readinglist"
	"github.com/vesper-planet/vesper/internal/state"
)

// readList keeps a copy of a reading list in its ledger. The caller of Run adds the members to
// the sources, so a list that cannot be read unsubscribes nobody.
func (p *poll) readList(ctx context.Context) error {
	return p.byKnownRoute(func(r route) error {
		response, err := p.get(ctx, r)
		if err != nil {
			return err
		}
		if !response.NotModified {
			members, err := readinglist.Parse(p.source.Kind, response.Body, response.ContentType, response.URL)
			if err != nil {
				return err
			}
			if err := p.edit(); err != nil {
				return err
			}
			var problems []string
			p.ledger.Members = nil
			for _, m := range members {
				// The copy is part of the store, which holds no secrets.
				if safe := withoutUser(m.Address); safe != m.Address {
					problems = append(problems, fmt.Sprintf("%s: a password in a reading list is not kept: give this source a section in the config", safe))
					m.Address = safe
				}
				p.ledger.Members = append(p.ledger.Members, state.Member(m))
			}
			p.noteProblems(problems)
			p.state.Kind = state.List
			p.markRead()
		}
		p.accept(r, response)
		return nil
	})
}

func withoutUser(url string) string {
	scheme, rest, ok := strings.Cut(url, "://")
	host, _, _ := strings.Cut(rest, "/")
	if at := strings.LastIndexByte(host, '@'); ok && at >= 0 {
		return scheme + "://" + rest[at+1:]
	}
	return url
}
