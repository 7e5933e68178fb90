package spider_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/spider"
)

// However large a feed's head, 2,000 tiny entries stay under 40 MB: 20 kB each, in whole blocks.
func TestEntriesInheritLittle(t *testing.T) {
	const entries, perEntry, block = 5, 20_000, 4096
	times := func(n int, format string) string {
		var b strings.Builder
		for i := range n {
			fmt.Fprintf(&b, format, i)
		}
		return b.String()
	}
	docs := map[string]string{}
	for _, size := range []int{20, 190, 900, 15000} {
		for _, letter := range []string{"x", "&", "é"} {
			text := strings.Repeat(letter, size/len(letter))
			fill := strings.NewReplacer("TEXT", strings.ReplaceAll(text, "&", "&amp;"), "RAW", text)
			for kind, doc := range map[string]string{
				"atom": `<feed xml:base="https://blog.example/TEXT/"><id>TEXT</id><title>TEXT</title><subtitle>TEXT</subtitle><rights>TEXT</rights><icon>TEXT</icon><logo>TEXT</logo>` +
					times(40, `<link href="https://blog.example/%d/TEXT"/><author><name>%[1]d TEXT</name></author><author><uri>https://blog.example/%[1]d/TEXT</uri></author>`) +
					times(entries, `<entry><id>%d</id><link href="a"/><content type="html">&lt;img srcset="a, b, c">&lt;a href=d>d</content></entry>`) + `</feed>`,
				"rss": `<rss><channel><title>TEXT</title><description>TEXT</description><copyright>TEXT</copyright><language>TEXT</language>` +
					times(40, `<link>https://blog.example/%d/TEXT</link><dc:creator>%[1]d TEXT</dc:creator>`) + times(entries, `<item><title>%d</title></item>`) + `</channel></rss>`,
				"json": `{"title":"RAW","description":"RAW","home_page_url":"https://blog.example/RAW","icon":"RAW","authors":[` + times(40, `{"name":"%d RAW"},`) +
					`],"items":[` + times(entries, `{"id":"%d","title":"t"},`) + `]}`,
				"calendar": "BEGIN:VCALENDAR\nX-WR-CALNAME:RAW\nX-WR-CALDESC:RAW\nURL:https://blog.example/RAW\n" +
					times(entries, "BEGIN:VEVENT\nUID:%d\nDTSTART:20260101\nEND:VEVENT\n") + "END:VCALENDAR\n",
			} {
				docs[fmt.Sprintf("/%s-%d-%x", kind, size, letter)] = fill.Replace(doc)
			}
		}
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, docs[r.URL.Path]) }))
	defer server.Close()
	var sources []spider.Source
	for path := range docs {
		sources = append(sources, spider.Source{Address: server.URL + path})
	}
	dir := t.TempDir()
	runInto(t, dir, sources)
	for _, source := range sources {
		key := string(atomstore.KeyOfSource(source.Address))
		files, _ := filepath.Glob(filepath.Join(dir, "entries", key, "*.atom"))
		var total int64
		for _, file := range append(files, filepath.Join(dir, "index", key)) {
			info, err := os.Stat(file)
			if err != nil {
				t.Fatal(err)
			}
			total += (info.Size() + block - 1) / block * block
		}
		if len(files) != entries || total > entries*perEntry {
			t.Errorf("%s: %d entries of %d bytes each", source.Address, len(files), total/entries)
		}
	}
}

func runInto(t *testing.T, dir string, sources []spider.Source) {
	t.Helper()
	store, err := atomstore.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	w, err := store.Lock()
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	s := spider.New(spider.Options{})
	defer s.Close()
	if _, err := s.Run(t.Context(), w, sources, spider.Pass{}); err != nil {
		t.Fatal(err)
	}
}
