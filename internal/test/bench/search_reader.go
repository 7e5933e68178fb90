//go:build linux

package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"mime"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/chromedp/chromedp"
)

// searchSizes makes each search in a browser, as on a first visit, and returns the gzipped kilobytes
// of all that it fetched until it showed results or gave up, in order of size.
func (p *planet) searchSizes(queries []string) (sizes []float64, err error) {
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))...)
	defer stop()
	ctx, closeTab := chromedp.NewContext(allocator)
	defer closeTab()
	ctx, cancel := context.WithTimeout(ctx, 20*time.Minute)
	defer cancel()
	for _, query := range queries {
		size, err := searchSize(ctx, filepath.Join(p.dir, "output"), query)
		if err != nil {
			return nil, fmt.Errorf("searching for %q: %w", query, err)
		}
		sizes = append(sizes, float64(size)/1e3)
	}
	slices.Sort(sizes)
	return sizes, nil
}

// firstResults is a promise that is kept when the page shows a result, or has found none.
const firstResults = `new Promise((resolve, reject) => {
	const results = document.getElementById("v-results");
	const look = () => {
		if (document.getElementById("v-found").textContent === document.getElementById("v-search").dataset.failed) reject(new Error("it failed"));
		if (results.children.length > 0 || results.ariaBusy === "false") resolve(true);
	};
	new MutationObserver(look).observe(results, { childList: true, attributes: true });
	look();
})`

// searchSize starts a server of its own, so that the browser has nothing of it in its cache.
func searchSize(ctx context.Context, site, query string) (int64, error) {
	var sent atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, err := os.ReadFile(filepath.Join(site, path.Clean(r.URL.Path)))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		var gzipped bytes.Buffer
		z := gzip.NewWriter(&gzipped)
		_, _ = z.Write(data) // a Buffer does not fail
		z.Close()
		sent.Add(int64(gzipped.Len()))
		w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(r.URL.Path)))
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = gzipped.WriteTo(w) // the browser may have left
	}))
	defer server.Close()
	if _, err := chromedp.Run(ctx, chromedp.Navigate(server.URL+"/search.html?q="+url.QueryEscape(query))); err != nil {
		return 0, err
	}
	_, err := chromedp.Run(ctx, chromedp.Evaluate[bool](firstResults, chromedp.EvalAwaitPromise))
	return sent.Load(), err
}
