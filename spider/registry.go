package spider

import (
	"context"
	"encoding/json"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/spider/internal/registry"
)

// readRegistry harvests a registry. Its records are ingested as they come: there may be more
// than would fit in memory.
func (p *poll) readRegistry(ctx context.Context) error {
	if err := p.openLedger(); err != nil {
		return err
	}
	stale := p.stale()
	var last registry.Memo
	if json.Unmarshal(p.ledger.Memo, &last) != nil {
		last, stale = registry.Memo{}, true
	}
	p.state.Kind = state.Registry
	in := p.newIngest(whole)
	var failure error
	result, err := registry.Harvest(ctx, p.http, registry.Options{
		URL:     p.source.url(),
		From:    p.source.List,
		Feed:    p.source.feedOptions(""),
		Timeout: p.source.Timeout,
		MaxSize: p.source.MaxSize,
		Force:   p.force,
		Refetch: stale,
		Workers: p.options.HostConnections,
	}, last, func(entries []*atomstore.Entry) {
		if failure == nil {
			failure = in.add(ctx, entries)
		}
	})
	if failure != nil {
		return failure
	}
	if err == nil || result.Dead != nil {
		p.state.DeadLinks = result.Dead
	}
	if err != nil {
		return err
	}
	if result.Changed || stale || p.change != nil || p.state.Error != "" {
		err = in.finish(result.Batch)
		result.Memo.Reread(func(id string) bool { return in.failed[clean.Line(id)] })
		if memoErr := setMemo(p, result.Memo); memoErr != nil {
			return memoErr
		}
	}
	if err == nil && result.Failure != nil {
		return partialError{result.Failure}
	}
	return err
}
