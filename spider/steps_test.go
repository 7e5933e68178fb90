package spider

import (
	"io/fs"
	"os"
	"slices"
	"testing"
)

// readings takes the first step alone.
func (p *testPlanet) readings(t *testing.T, sources ...Source) []*Reading {
	t.Helper()
	return slices.Collect(must(p.Read(t.Context(), p.store, sources, Pass{}))(t))
}

func (p *testPlanet) commit(t *testing.T, readings ...*Reading) Report {
	t.Helper()
	w := must(p.store.Lock())(t)
	defer w.Close()
	return must(p.Commit(t.Context(), w, readings...))(t)
}

func titled(title string) map[string]answer {
	return map[string]answer{"/": {body: rss(post{id: "1", title: title}) + rssEnd}}
}

func TestReadNeedsNoLockAndWritesNothing(t *testing.T) {
	t.Parallel()
	p, server := newTestPlanet(t), newTestServer(t)
	server.set(titled("Oak"))
	source := Source{Address: server.URL + "/"}
	files := func() []string { return must(fs.Glob(os.DirFS(p.dir), "*/*"))(t) }

	other := must(p.store.Lock())(t)
	before := files()
	readings := p.readings(t, source, Source{Address: server.URL + "/missing"})
	if after := files(); !slices.Equal(before, after) {
		t.Errorf("the store had %q, and has %q", before, after)
	}
	must(0, other.Close())(t)
	server.Close()
	if report := p.commit(t, readings...); report.Added != 1 || report.Failed != 1 {
		t.Errorf("%+v", report)
	}
}

func TestOutdatedReadingUndoesNoEdit(t *testing.T) {
	t.Parallel()
	p, server := newTestPlanet(t), newTestServer(t)
	source := Source{Address: server.URL + "/"}
	server.set(titled("Oak"))
	p.run(t, Pass{}, source)
	server.set(titled("Oak, draft"))
	slow := p.readings(t, source)
	server.set(titled("Oak, final"))
	p.run(t, Pass{}, source)

	report := p.commit(t, slow...)
	if got := p.entries(t, source.Address)[0].Title.HTML; got != "Oak, final" || !slices.Equal(report.Outdated, []string{source.Address}) {
		t.Errorf("the title is %q: %+v", got, report)
	}
}

func TestPushesOfOneSourceKeepTheirOrder(t *testing.T) {
	t.Parallel()
	p, source := newTestPlanet(t), Source{Address: "https://blog.example/feed"}
	var readings []*Reading
	for _, title := range []string{"Oak, draft", "Oak, final"} {
		readings = append(readings, must(p.ReadPush(p.store, source, []byte(titled(title)["/"].body), ""))(t))
	}
	report := p.commit(t, readings...)
	if entries := p.entries(t, source.Address); len(entries) != 1 || entries[0].Title.HTML != "Oak, final" || report.Added != 1 || report.Edited != 1 {
		t.Errorf("%+v: %+v", entries, report)
	}
}
