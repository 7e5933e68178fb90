package atomstore

import (
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/inside"
)

// These views are how internal/store/index and internal/store/state reach the index and the state.
type (
	entryView  struct{ e *Entry }
	storeView  struct{ s *Store }
	writerView struct{ w *Writer }
	changeView struct{ c *Change }
)

func init() {
	inside.Register(func(e *Entry) entryView { return entryView{e} })
	inside.Register(func(s *Store) storeView { return storeView{s} })
	inside.Register(func(w *Writer) writerView { return writerView{w} })
	inside.Register(func(c *Change) changeView { return changeView{c} })
}

func (v entryView) Row(data []byte) row  { return newRow(v.e, data) }
func (v entryView) Traits() match.Traits { return traitsOf(v.e) }

func (v storeView) Rows(source SourceKey) ([]row, error)     { return v.s.index(source) }
func (v storeView) OnDisk(source SourceKey) []row            { return v.s.indexed(source) }
func (v storeView) Verify(source SourceKey) ([]error, error) { return v.s.verify(source) }
func (v storeView) State(name string) ([]byte, error)        { return v.s.state(name) }
func (v storeView) StateFiles() ([]string, error)            { return v.s.stateFiles() }
func (v storeView) IsOld() (bool, error)                     { return v.s.isOld() }

func (v writerView) Rows(source SourceKey) ([]row, error)    { return v.w.index(source) }
func (v writerView) Rebuild(source SourceKey) ([]row, error) { return v.w.reindex(source) }

func (v changeView) Seal() error                                 { return v.c.seal() }
func (v changeView) Repair() ([]row, map[EntryKey][]byte, error) { return v.c.repair() }
func (v changeView) SetState(name string, data []byte) error     { return v.c.setState(name, data) }
func (v changeView) SetFormat() error                            { return v.c.files.Put(formatFile, formatLine) }
