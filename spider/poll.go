package spider

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/spider/internal/pubsub"
	"github.com/vesper-planet/vesper/spider/internal/registry"
)

// A poll is one reading of one source. It runs in a goroutine of its own, and touches nothing
// that is shared: the run records its outcome.
type poll struct {
	*run
	source   *Source
	key      atomstore.SourceKey
	settings string
	force    bool
	mask     mask

	state  state.Source      // as it will be saved
	ledger *state.Ledger     // nil until needed
	change *atomstore.Change // nil until needed
	report Report
	// ledgerDamage is why the ledger was started anew. It is news once the old one is replaced.
	ledgerDamage error
	// fatal is set if nothing may be recorded: the store failed, or the run was stopped.
	fatal error
}

// A storeError is a failure of the store. It ends the run, and is no fault of the source.
type storeError struct{ error }

func (e storeError) Unwrap() error { return e.error }

func (r *run) newPoll(source *Source, force bool) *poll {
	source = r.asListed(*source)
	return &poll{
		run:      r,
		source:   source,
		key:      atomstore.KeyOfSource(source.Address),
		settings: source.settings(&r.options),
		force:    force,
		mask:     newMask(source.url()),
		state:    r.sources.Of(source.Address),
	}
}

// read gets the source's batch, in the way that its kind calls for, and ingests it.
func (p *poll) read(ctx context.Context) error {
	switch {
	case address.HasStandIn(p.source.url()):
		return partialError{errSecretUnknown}
	case p.source.Kind == "registry":
		return p.readRegistry(ctx)
	case p.source.Kind != "":
		return p.readList(ctx)
	case p.isNode():
		return p.readNode(ctx, p.source.url())
	default:
		return p.readDocument(ctx)
	}
}

func (p *poll) isNode() bool { return strings.HasPrefix(p.source.url(), "xmpp:") }

// do runs a reading, and works out from its result the source's health.
func (p *poll) do(ctx context.Context, read func(context.Context) error) {
	before := p.state
	err := p.guard(ctx, read, before)
	if p.fatal != nil {
		return
	}
	if err == nil || p.change != nil {
		if saveErr := p.save(); saveErr != nil {
			err = storeError{saveErr}
		}
	}
	if failure, ok := errors.AsType[storeError](err); ok {
		p.fatal = failure.error
		return
	}
	if err != nil && ctx.Err() != nil {
		p.fatal = context.Canceled
		return
	}
	p.judge(before, err)
}

// guard keeps a document that crashes a parser from costing the whole site.
func (p *poll) guard(ctx context.Context, read func(context.Context) error, before state.Source) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			p.options.Logger.Debug("crash", "source", p.source.Address, "stack", string(debug.Stack()))
			p.state, p.ledger, p.change, p.report = before, nil, nil, Report{}
			err = fmt.Errorf("vesper crashed on this source, please report it: %v", cause)
		}
	}()
	return read(ctx)
}

// openLedger reads the source's ledger.
func (p *poll) openLedger() error {
	if p.ledger != nil {
		return nil
	}
	ledger, err := state.ReadLedger(p.store.Store, p.key)
	if state.Tolerate(err) != nil {
		return storeError{err}
	}
	p.ledger, p.ledgerDamage = ledger, err
	return nil
}

// edit starts a change to the source, which will include its ledger.
func (p *poll) edit() error {
	if p.change == nil {
		p.change = p.store.Change(p.key)
	}
	return p.openLedger()
}

// setMemo keeps a reader's memo for the next run. The ledger must be open.
func setMemo[M pubsub.Memo | registry.Memo](p *poll, memo M) error {
	data, err := json.Marshal(memo)
	if err != nil || bytes.Equal(data, p.ledger.Memo) {
		return err
	}
	p.ledger.Memo = data
	return p.edit()
}

// save stages the ledger and the index, if the source was edited.
func (p *poll) save() error {
	if p.change == nil {
		return nil
	}
	if err := state.Update(p.store.Store, p.change, state.LedgerFile(p.key), p.ledger); err != nil {
		return err
	}
	if p.ledgerDamage != nil {
		p.news(p.ledgerDamage.Error() + ": posts that were deleted or expunged may return")
	}
	p.ledger, p.ledgerDamage = nil, nil
	return p.change.Seal()
}
