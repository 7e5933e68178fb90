package spider_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/spider"
)

func Example() {
	blog := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<rss><channel><item><title>Oak</title><description>Hard&lt;script>alert(1)&lt;/script></description></item></channel></rss>`)
	}))
	defer blog.Close()
	dir, err := os.MkdirTemp("", "store")
	check(err)
	defer os.RemoveAll(dir)

	store, err := atomstore.Open(dir)
	check(err)
	w, err := store.Lock()
	check(err)
	defer w.Close()

	s := spider.New(spider.Options{Name: "Planet Workbench"})
	defer s.Close()
	report, err := s.Run(context.Background(), w, []spider.Source{{Address: blog.URL}}, spider.Pass{})
	check(err)

	fmt.Println(report.Added, "added")
	for e, err := range store.Entries(atomstore.KeyOfSource(blog.URL)) {
		check(err)
		fmt.Printf("%s: %s\n", e.Headline(), e.Body().HTML)
	}
	// Output:
	// 1 added
	// Oak: Hard
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
