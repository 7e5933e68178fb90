package fetch

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/vesper-planet/vesper/internal/problem"
)

// A bodyLimit says how much may be read of a body, and how to wait for room for it.
type bodyLimit struct {
	size int64
	// length, if above 0, is that of a body which is not labelled as compressed.
	length  int64
	reserve func(n int64) error
}

func (r *Request) bodyLimit(ctx context.Context) bodyLimit {
	return bodyLimit{size: r.MaxSize, reserve: func(n int64) error { return r.Turn.reserve(ctx, n) }}
}

// readAll reads a body class by class, and waits for room before each.
func (l bodyLimit) readAll(r io.Reader) ([]byte, error) {
	r = io.LimitReader(r, l.size+1)
	body, err := io.ReadAll(io.LimitReader(r, smallBody))
	most := l.size
	if l.length > 0 && !isGzip(body) {
		most = l.length
	}
	if err == nil && len(body) == smallBody {
		body, err = l.readMore(body, io.LimitReader(r, largeBody-smallBody), largeBody)
	}
	if err == nil && len(body) == largeBody {
		body, err = l.readMore(body, r, most)
	}
	if int64(len(body)) > l.size {
		return nil, sizeError(l.size)
	}
	return body, err
}

func (l bodyLimit) readMore(start []byte, rest io.Reader, room int64) ([]byte, error) {
	if err := l.reserve(room); err != nil {
		return nil, err
	}
	return io.ReadAll(io.MultiReader(bytes.NewReader(start), rest))
}

// decompress goes by the bytes where it can. Servers label text as gzip, serve .gz files
// with no label, and compress those a second time.
func (l bodyLimit) decompress(body []byte, label string) ([]byte, error) {
	var err error
	switch label = strings.ToLower(label); {
	case isGzip(body) || len(body) == 0:
	case label == "deflate" || (strings.Contains(label, "gzip") && isZlib(body)):
		inflated, inflateErr := l.inflate(body)
		if inflateErr == nil || !isMarkup(body) {
			body, err = inflated, inflateErr
		}
	case (label == "br" || label == "zstd") && !isMarkup(body):
		return nil, fmt.Errorf("compressed with %s, which was not asked for", label)
	}
	for layers := 0; err == nil && layers < 2 && isGzip(body); layers++ {
		body, err = l.gunzip(body)
	}
	if _, tooLarge := errors.AsType[sizeError](err); err != nil && !tooLarge {
		return nil, problem.Errorf("compressed", "the compressed data is damaged or cut off")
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

func (l bodyLimit) gunzip(data []byte) ([]byte, error) {
	m := &members{data: data}
	m.source.Reset(data)
	if err := m.open(); err != nil {
		return nil, err
	}
	return l.readAll(m)
}

// members reads a run of gzip members, and ignores what follows them: caches append comments.
type members struct {
	z      gzip.Reader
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
func (l bodyLimit) inflate(data []byte) ([]byte, error) {
	if isZlib(data) {
		data = data[2:]
	}
	return l.readAll(flate.NewReader(bytes.NewReader(data)))
}
