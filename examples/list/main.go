// Command list prints the posts in ./cache, and then the events of the coming week.
package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/splice"
)

func main() {
	store := must(atomstore.Open("cache"))
	site := must(must(splice.New(splice.Options{})).Load(context.Background(), store, must(splice.SourcesIn(store))))
	for post, err := range site.Posts() {
		fmt.Println(must(post, err).Place.Format(time.DateOnly), post.Headline())
	}
	for _, o := range must(site.Occurrences(time.Now(), time.Now().AddDate(0, 0, 7))) {
		fmt.Println(o.Start.Format(time.DateTime), o.Title)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
