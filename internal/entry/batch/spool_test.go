package batch

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/atomstore"
)

func TestSpoolReturnsWhatWasAdded(t *testing.T) {
	day := time.Date(2025, 6, 15, 12, 0, 0, 5, time.FixedZone("", 3600))
	want := [][]*atomstore.Entry{
		{{ID: "a", Content: atomstore.Text{HTML: "<script>\x00", Base: "https://a.example/"}, Updated: day}, {ID: "b", Record: "<r/>"}},
		{{ID: "a", Event: &atomstore.Event{Start: atomstore.EventTime{Wall: day.UTC()}}}},
	}
	var spool Spool
	for _, entries := range want {
		if err := spool.Add(entries); err != nil {
			t.Fatal(err)
		}
	}
	var got [][]*atomstore.Entry
	for entries, err := range spool.All() {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, entries)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
