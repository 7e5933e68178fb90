package splice_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/splice"
)

func Example() {
	check := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	dir, err := os.MkdirTemp("", "planet")
	check(err)
	defer os.RemoveAll(dir)
	store, err := atomstore.Open(filepath.Join(dir, "cache"))
	check(err)
	w, err := store.Lock()
	check(err)
	defer w.Close()

	// Filling the store is usually spider's work.
	const address = "https://blog.example.org/feed.xml"
	change := w.Change(atomstore.KeyOfSource(address))
	_, err = change.Put(&atomstore.Entry{
		ID:    "oak",
		Title: atomstore.Text{HTML: "Oak &amp; ash"},
		Links: []atomstore.Link{{Rel: "alternate", Href: "https://blog.example.org/oak/"}},
		Place: time.Date(2025, 6, 13, 9, 0, 0, 0, time.UTC),
	})
	check(err)
	check(w.Commit(change))

	splicer, err := splice.New(splice.Options{Name: "Planet Wood", OutputDir: filepath.Join(dir, "output")})
	check(err)
	sources := []splice.Source{{Address: address, Name: "Workbench notes"}}
	report, err := splicer.Build(context.Background(), w, sources)
	check(err)
	fmt.Println(report.Site.PagesOf(address, atomstore.KeyOfEntry("oak"))[:2])

	report, err = splicer.Build(context.Background(), w, sources)
	check(err)
	fmt.Println(len(report.Written), "files written the second time")
	// Output:
	// [index.html archive/2025-06.html]
	// 0 files written the second time
}
