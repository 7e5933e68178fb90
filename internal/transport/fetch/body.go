package fetch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
)

const chunkSize = 32 << 10

var (
	chunks       = sync.Pool{New: func() any { return new([chunkSize]byte) }}
	gzipReaders  = sync.Pool{New: func() any { return new(gzip.Reader) }}
	flateReaders = sync.Pool{New: func() any { return flate.NewReader(bytes.NewReader(nil)) }}

	// inflating admits one body for each processor. More would be no quicker, and each may be a bomb.
	inflating = make(chan struct{}, runtime.GOMAXPROCS(0))
)

// readAll reads up to limit bytes into pooled chunks, and allocates once, for the exact size.
func readAll(r io.Reader, limit int64) ([]byte, error) {
	parts := make([][]byte, 0, 8)
	defer func() {
		for _, part := range parts {
			chunks.Put((*[chunkSize]byte)(part[:chunkSize]))
		}
	}()
	var size int64
	for {
		used := int(size % chunkSize)
		if int64(len(parts))*chunkSize == size {
			parts = append(parts, chunks.Get().(*[chunkSize]byte)[:0])
		}
		last := &parts[len(parts)-1]
		n, err := r.Read((*last)[used:chunkSize])
		*last = (*last)[:used+n]
		if size += int64(n); size > limit {
			return nil, sizeError(limit)
		}
		if errors.Is(err, io.EOF) {
			return bytes.Join(parts, nil), nil
		}
		if err != nil {
			return nil, err
		}
	}
}

// decompress goes by the bytes where it can. Servers label plain text as gzip, serve .gz files
// with no label, and compress those a second time.
func decompress(body []byte, label string, limit int64) ([]byte, error) {
	var err error
	switch label = strings.ToLower(label); {
	case isGzip(body) || len(body) == 0:
	case label == "deflate" || (strings.Contains(label, "gzip") && isZlib(body)):
		plain, inflateErr := inflate(body, limit)
		if inflateErr == nil || !isMarkup(body) {
			body, err = plain, inflateErr
		}
	case (label == "br" || label == "zstd") && !isMarkup(body):
		return nil, fmt.Errorf("compressed with %s, which was not asked for", label)
	}
	for layers := 0; err == nil && layers < 2 && isGzip(body); layers++ {
		body, err = gunzip(body, limit)
	}
	if _, tooLarge := errors.AsType[sizeError](err); err != nil && !tooLarge {
		return nil, errors.New("the compressed data is damaged or cut off")
	}
	return body, err
}

func isGzip(b []byte) bool { return bytes.HasPrefix(b, []byte("\x1f\x8b\x08")) }

func isZlib(b []byte) bool { return len(b) > 2 && b[0]&0x8F == 8 && (int(b[0])<<8|int(b[1]))%31 == 0 }

// isMarkup reports whether b starts like XML, JSON or iCalendar.
func isMarkup(b []byte) bool {
	b = bytes.TrimLeft(b, "\ufeff \t\r\n")
	return len(b) > 0 && (b[0] == '<' || b[0] == '{' || bytes.HasPrefix(b, []byte("BEGIN:")))
}

func gunzip(data []byte, limit int64) ([]byte, error) {
	inflating <- struct{}{}
	defer func() { <-inflating }()
	z := gzipReaders.Get().(*gzip.Reader)
	defer gzipReaders.Put(z)
	m := &members{z: z, data: data}
	m.source.Reset(data)
	if err := m.open(); err != nil {
		return nil, err
	}
	return readAll(m, limit)
}

// members reads a run of gzip members, and ignores what follows them: caches append comments.
type members struct {
	z      *gzip.Reader
	data   []byte
	source bytes.Reader
}

func (m *members) open() error {
	err := m.z.Reset(&m.source)
	m.z.Multistream(false)
	return err
}

func (m *members) Read(p []byte) (int, error) {
	n, err := m.z.Read(p)
	if errors.Is(err, io.EOF) && isGzip(m.data[len(m.data)-m.source.Len():]) {
		err = m.open()
	}
	return n, err
}

// inflate reads deflate data with or without the zlib wrapper that HTTP asks for.
func inflate(data []byte, limit int64) ([]byte, error) {
	inflating <- struct{}{}
	defer func() { <-inflating }()
	if isZlib(data) {
		data = data[2:]
	}
	z := flateReaders.Get().(io.Reader)
	defer flateReaders.Put(z)
	if err := z.(flate.Resetter).Reset(bytes.NewReader(data), nil); err != nil {
		return nil, err
	}
	return readAll(z, limit)
}
