package spider

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/charset"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/spider/internal/registry"
)

// readRegistry harvests a registry.
func (r *reader) readRegistry(ctx context.Context) error {
	r.release() // each of its requests takes a turn of its own
	l, err := r.ledger()
	if err != nil {
		return err
	}
	var last registry.Memo
	if json.Unmarshal(l.Memo, &last) != nil {
		last, r.out.full = registry.Memo{}, true
	}
	r.out.contact.Kind = state.Registry
	var spool batch.Spool
	var overflow error
	result, err := registry.Harvest(ctx, r.client(), registry.Options{
		URL:     r.source.url(),
		From:    r.source.List,
		Feed:    r.source.feedOptions(""),
		Timeout: r.source.Timeout,
		MaxSize: r.source.MaxSize,
		Charset: charset.Override(r.source.Charset),
		Force:   r.out.force,
		Refetch: r.out.full,
	}, last, func(entries []*atomstore.Entry) {
		if overflow == nil {
			overflow = spool.Add(entries)
		}
	})
	if err == nil || result.Dead != nil {
		r.out.contact.DeadLinks = result.Dead
	}
	if err := cmp.Or(err, overflow); err != nil {
		return err
	}
	if result.Changed || r.out.full || !spool.Empty() || r.out.last.Error != "" {
		result.Spool, r.out.batch = &spool, &result.Batch
		r.out.memo = func(failed func(id string) bool) (json.RawMessage, error) {
			result.Memo.Reread(failed)
			return json.Marshal(result.Memo)
		}
	}
	if result.Failure != nil {
		return partialError{result.Failure}
	}
	return nil
}
