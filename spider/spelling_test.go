package spider

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/atomstore"
)

// The first release wrote quotes and SVG's names as they came, and bluemonday does not.
func TestStoredSpellingIsNoEdit(t *testing.T) {
	const body = `<p title="a>b">It's "oak"</p><svg viewBox="0 0 1 1"></svg>`
	file := filepath.Join(t.TempDir(), "feed.xml")
	p, source := newTestPlanet(t), Source{Address: "file://" + file}
	edited := func(body string) int {
		feed := `<rss version="2.0"><channel><title>Ilse's</title><item><guid>tag:1</guid><title>It's "oak"</title>` +
			`<description><![CDATA[` + body + `]]></description></item></channel></rss>`
		must(0, os.WriteFile(file, []byte(feed), 0o666))(t)
		return p.run(t, Pass{Force: true}, source).Edited
	}
	edited(body)

	e := p.entries(t, source.Address)[0]
	e.Summary.HTML = body
	w := must(p.store.Lock())(t)
	change := w.Change(atomstore.KeyOfSource(source.Address))
	if !must(change.Put(e))(t) {
		t.Fatal("the sanitizer spells the body as the first release did")
	}
	must(0, w.Commit(change))(t)
	must(0, w.Close())(t)

	if n, got := edited(body), p.entries(t, source.Address)[0].Summary.HTML; n != 0 || got != body {
		t.Errorf("%d edited, and the store has %s", n, got)
	}
	if n := edited(strings.Replace(body, "a>b", "a>c", 1)); n != 1 {
		t.Errorf("%d edited after a real edit, want 1", n)
	}
}
