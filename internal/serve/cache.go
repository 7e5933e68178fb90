package serve

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/singleflight"

	"github.com/vesper-planet/vesper/splice"
)

const (
	// maxCached bounds the bytes of the rendered files that are kept.
	maxCached = 48 << 20
	// minCompressed is the size below which a file fits one packet anyway.
	minCompressed = 1024
)

// A file is one rendering of a route.
type file struct {
	data        []byte
	etag        string
	contentType string
	policy      string
	gzipped     func() []byte // nil if not worth it
	rendered    *splice.File  // nil for the 404 page
}

// isEmbed matches the files that are made for a frame on another site, also those of an edition.
var isEmbed = regexp.MustCompile(`(^|/)embed/(posts|events)\.html$`)

func newFile(path string, data []byte) *file {
	f := &file{data: data, etag: strconv.FormatUint(xxh3.Hash(data), 36), contentType: contentType(path, data)}
	if f.policy = policyFor(f.contentType, data); isEmbed.MatchString(path) {
		f.policy = strings.Replace(f.policy, framePolicy, "frame-ancestors *", 1)
	}
	if len(data) >= minCompressed && compressible(f.contentType) {
		f.gzipped = sync.OnceValue(func() []byte { return compress(f.data) })
	}
	return f
}

// cost allows for the compressed copy and the bookkeeping.
func (f *file) cost() int { return len(f.data)*4/3 + 1024 }

func compress(data []byte) []byte {
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	_, _ = z.Write(data) // a buffer takes all
	_ = z.Close()
	return b.Bytes()
}

// acceptsGzip reads an Accept-Encoding header.
func acceptsGzip(r *http.Request) (accepted bool) {
	for coding := range strings.SplitSeq(strings.ToLower(r.Header.Get("Accept-Encoding")), ",") {
		name, parameter, _ := strings.Cut(coding, ";")
		weight, weighed := strings.CutPrefix(strings.TrimSpace(parameter), "q=")
		wanted := !weighed || strings.Trim(weight, "0.") != ""
		switch strings.TrimSpace(name) {
		case "gzip", "x-gzip":
			return wanted
		case "*":
			accepted = wanted
		}
	}
	return accepted
}

// A cache keeps rendered files for as long as the site would render them the same.
type cache struct {
	flights singleflight.Group
	// turns leaves the loop and the readers of cached pages some of the machine during a crawl.
	turns chan struct{}

	files sync.Map // path to *file, read without a lock

	mu   sync.Mutex // held to change files
	size int
}

func newCache() *cache {
	return &cache{turns: make(chan struct{}, runtime.GOMAXPROCS(0))}
}

// get returns a site's file. If there is none, the error is that of splice.Site.Render.
func (c *cache) get(site *splice.Site, path string) (*file, error) {
	if kept, ok := c.files.Load(path); ok && kept.(*file).rendered.SameIn(site) {
		return kept.(*file), nil
	}
	made, err, _ := c.flights.Do(fmt.Sprintf("%p %s", site, path), func() (any, error) {
		c.turns <- struct{}{}
		defer func() { <-c.turns }()
		rendered, err := site.Render(path)
		if err != nil {
			return nil, err
		}
		rendered.Data = bytes.Clone(rendered.Data) // without the spare room, which cost does not count
		f := newFile(path, rendered.Data)
		f.rendered = rendered
		c.put(path, f)
		return f, nil
	})
	f, _ := made.(*file)
	return f, err
}

// put makes room by dropping files at random, which spares every hit the upkeep of an order.
func (c *cache) put(path string, f *file) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.remove(path)
	if f.cost() > maxCached {
		return
	}
	for other := range c.files.Range {
		if c.size+f.cost() <= maxCached {
			break
		}
		c.remove(other.(string))
	}
	c.files.Store(path, f)
	c.size += f.cost()
}

func (c *cache) remove(path string) {
	if f, ok := c.files.LoadAndDelete(path); ok {
		c.size -= f.(*file).cost()
	}
}
