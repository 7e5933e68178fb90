package upgrade

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

func TestProblemsInEnglishAreKept(t *testing.T) {
	dir, source := t.TempDir(), atomstore.KeyOfSource("https://registry.example/")
	if err := os.Mkdir(filepath.Join(dir, "state"), 0o777); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"format":            "1\n",
		state.SourcesFile:   `{"hosts":{"busy.example":{"told":true,"cause":"429: too many requests"}},"sources":{}}`,
		ledger.File(source): `{"memo":{"documents":[{"url":"a","problems":["holds no record"]},{"url":"b"}],"doubtful":true}}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, "state", name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	store, err := atomstore.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	w, err := store.Lock()
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if err := Run(w); err != nil {
		t.Fatal(err)
	}

	states, err := state.ReadSources(store)
	if host := states.Hosts["busy.example"]; err != nil || !host.Told || host.Cause.Error() != "429: too many requests" {
		t.Errorf("the host is %+v, %v", host, err)
	}
	const want = `{"documents":[{"troubles":[[{"text":"holds no record"}]],"url":"a"},{"url":"b"}],"doubtful":true}`
	if l, err := ledger.Open(store, source); err != nil || string(l.Memo) != want {
		t.Errorf("the memo is %s, %v", l.Memo, err)
	}
}
