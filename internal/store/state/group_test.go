package state

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/vesper-planet/vesper/atomstore"
)

func TestDamageCostsOnlyTheRecordsThatItTouches(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	store, err := atomstore.Open(t.TempDir())
	must(err)
	w, err := store.Lock()
	must(err)
	defer w.Close()
	whole := Upkeep{Venus: &Import{}, Filters: []string{"spam.py"}, Settings: "abc"}
	must(UpkeepFile.Save(w, &whole))
	file := filepath.Join(store.Dir(), "state", string(UpkeepFile))
	data, err := os.ReadFile(file)
	must(err)

	for name, test := range map[string]struct {
		data []byte
		want Upkeep
	}{
		"cut off":           {data[:len(data)-6], Upkeep{Venus: whole.Venus, Filters: whole.Filters}},
		"zeroed in a line":  {bytes.Replace(data, []byte("spam"), make([]byte, 4), 1), Upkeep{Venus: whole.Venus, Settings: "abc"}},
		"a wrong type":      {bytes.Replace(data, []byte(`"spam.py"`), []byte("7"), 1), Upkeep{Venus: whole.Venus, Settings: "abc"}},
		"rubbish, and CRLF": {append([]byte("<<<<<<<\r\n"), bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))...), whole},
	} {
		must(os.WriteFile(file, test.data, 0o666))
		if _, damaged := errors.AsType[*DamageError](UpkeepFile.Check(store)); !damaged {
			t.Errorf("%s: the damage is not found", name)
		}
		change := w.Change("")
		must(UpkeepFile.Mend(store, change))
		must(w.Commit(change))
		must(UpkeepFile.Check(store))
		if got, err := UpkeepFile.Read(store); err != nil || !reflect.DeepEqual(*got, test.want) {
			t.Errorf("%s: got %+v and %v, want %+v", name, *got, err, test.want)
		}
	}

	must(UpkeepFile.Save(w, &Upkeep{Filters: []string{}}))
	if _, err := os.Stat(file); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("an empty group has a file: %v", err)
	}
}
