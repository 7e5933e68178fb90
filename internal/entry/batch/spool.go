package batch

import (
	"bytes"
	"compress/flate"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/vesper-planet/vesper/atomstore"
)

// maxSpool is some 500,000 registry records, which are much alike.
const maxSpool = 128 << 20

// A Spool keeps entries compressed, between getting a batch and committing it. The zero value is empty.
type Spool struct {
	data    bytes.Buffer
	packer  *flate.Writer
	encoder *gob.Encoder
}

// Add copies entries to the spool.
func (s *Spool) Add(entries []*atomstore.Entry) error {
	if s.encoder == nil {
		s.packer, _ = flate.NewWriter(&s.data, flate.BestSpeed) // the level is valid
		s.encoder = gob.NewEncoder(s.packer)
	}
	if s.data.Len() > maxSpool {
		return fmt.Errorf("more than the limit of %d MiB of compressed entries in one reading", maxSpool>>20)
	}
	return s.encoder.Encode(entries)
}

// Empty reports whether nothing was added.
func (s *Spool) Empty() bool { return s == nil || s.encoder == nil }

// All yields the entries in the groups in which they were added. Nothing may be added afterwards.
func (s *Spool) All() iter.Seq2[[]*atomstore.Entry, error] {
	return func(yield func([]*atomstore.Entry, error) bool) {
		if s.Empty() {
			return
		}
		_ = s.packer.Close() // it writes to memory
		decoder := gob.NewDecoder(flate.NewReader(bytes.NewReader(s.data.Bytes())))
		for {
			var entries []*atomstore.Entry
			err := decoder.Decode(&entries)
			if errors.Is(err, io.EOF) || !yield(entries, err) || err != nil {
				return
			}
		}
	}
}
