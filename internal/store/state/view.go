package state

import (
	"bytes"
	"sync/atomic"

	"github.com/vesper-planet/vesper/atomstore"
)

// shared is the last Sources that this process wrote and let go of. Decoding that file takes a
// tenth of a routine run, and splice would do it again just after spider.
var shared atomic.Pointer[Sources]

// WriteSources stages SourcesFile.
func WriteSources(change *atomstore.Change, s *Sources) (err error) {
	if s.encoded, err = encode(SourcesFile, s); err != nil {
		return err
	}
	return SetFile(change, SourcesFile, s.encoded)
}

// Share offers what WriteSources has written to ViewSources. The caller must not change it afterwards.
func (s *Sources) Share() {
	if s.encoded != nil && !bytes.Contains(s.encoded, []byte(`\ufffd`)) { // JSON has replaced bytes that are no text
		shared.Store(s)
	}
}

// ViewSources is ReadSources for a caller that changes nothing in the result.
func ViewSources(store *atomstore.Store) (*Sources, error) {
	if s := shared.Load(); s != nil {
		if data, err := File(store, SourcesFile); err == nil && bytes.Equal(data, s.encoded) {
			return s, nil
		}
	}
	return ReadSources(store)
}
