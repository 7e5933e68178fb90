package atomstore_test

import (
	"fmt"
	"log"
	"os"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

func Example() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "store")
	check(err)
	defer os.RemoveAll(dir)
	store, err := atomstore.Open(dir)
	check(err)
	source := atomstore.KeyOfSource("https://blog.example.org/feed.xml")

	// Writing takes the lock.
	w, err := store.Lock()
	check(err)
	change := w.Change(source)
	_, err = change.Put(&atomstore.Entry{
		ID:    "tag:blog.example.org,2025:oak",
		Title: atomstore.Text{HTML: "Oak &amp; ash"},
		Place: time.Date(2025, 6, 13, 9, 0, 0, 0, time.UTC),
	})
	check(err)
	check(w.Commit(change))
	check(w.Close())

	// Reading takes none.
	for e, err := range store.Entries(source) {
		check(err)
		fmt.Println(e.Place.Format(time.DateOnly), e.Headline())
	}
	// Output: 2025-06-13 Oak & ash
}
