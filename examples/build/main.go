// Command build fetches the feeds that it is given into ./cache, and builds a site in ./output.
package main

import (
	"context"
	"log"
	"os"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/spider"
	"github.com/vesper-planet/vesper/splice"
)

func main() {
	w, ctx := must(must(atomstore.Open("cache")).Lock()), context.Background()
	defer w.Close()
	feeds, shown := []spider.Source{}, []splice.Source{}
	for _, address := range os.Args[1:] {
		feeds, shown = append(feeds, spider.Source{Address: address}), append(shown, splice.Source{Address: address})
	}
	log.Printf("%+v", must(spider.New(spider.Options{}).Run(ctx, w, feeds, spider.Pass{})))
	must(must(splice.New(splice.Options{Name: "My Planet"})).Build(ctx, w, shown))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
