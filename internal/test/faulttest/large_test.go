package faulttest

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/testenv"
)

// Large feeds that are each below the limit take turns, so that together they fit in memory too.
func largeFeeds(t *testing.T, vesper string) {
	testenv.Need(t, "sh") // for ulimit
	workIn(t)
	var packed bytes.Buffer
	z, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	fmt.Fprint(z, "<rss><channel>", numbered("<item><guid>%d</guid><title>Post</title></item><!--"+strings.Repeat("filler ", 1<<20/7)+"-->", 30), "</channel></rss>")
	check(t, z.Close())
	w, config := newWeb(t), "[Planet]\nname = Large\nhost_connections = 8\n"
	for i := range 8 {
		w.setFault(fmt.Sprint("/", i), document(packed.String()))
		config += fmt.Sprintf("[%s/%d]\n", w.URL, i)
	}
	tree{"config.ini": config}.restore(t)
	out, err := capped(vesper).CombinedOutput()
	if stored, _ := filepath.Glob("cache/entries/*/*.atom"); err != nil || len(out) > 0 || len(stored) != 8*30 {
		t.Errorf("%v, with %d entries stored:\n%.500s", err, len(stored), out)
	}
}
