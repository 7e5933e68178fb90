// This program uses Vesper as a library: it spiders a feed, reads the store and writes a site.
package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/spider"
	"github.com/vesper-planet/vesper/splice"
)

func main() {
	blog := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<rss version="2.0"><channel><item><title>Hello, world</title></item></channel></rss>`)
	}))
	defer blog.Close()
	if err := build(context.Background(), blog.URL); err != nil {
		log.Fatal(err)
	}
}

func build(ctx context.Context, feed string) error {
	store, err := atomstore.Open("cache")
	if err != nil {
		return err
	}
	w, err := store.Lock()
	if err != nil {
		return err
	}
	defer w.Close()

	s := spider.New(spider.Options{Name: "My Planet"})
	defer s.Close()
	if _, err := s.Run(ctx, w, []spider.Source{{Address: feed}}, spider.Pass{}); err != nil {
		return err
	}

	for entry, err := range store.Entries(atomstore.KeyOfSource(feed)) {
		if err != nil {
			return err
		}
		fmt.Println(entry.Headline())
	}

	splicer, err := splice.New(splice.Options{Name: "My Planet"})
	if err != nil {
		return err
	}
	_, err = splicer.Build(ctx, w, []splice.Source{{Address: feed}})
	return err
}
