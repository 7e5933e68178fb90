package foreign

import (
	"strings"
	"testing"
	"time"
)

func TestPostOutlivesItsBrokenEvent(t *testing.T) {
	folder, err := new(Reader).Read(t.Context(), Source{Address: "inbox", Path: "testdata"}, time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
	if err != nil {
		t.Fatal(err)
	}
	if len(folder.Rows) != 1 || len(folder.Problems) != 1 || !strings.HasPrefix(folder.Problems[0], "broken-event.atom: ") {
		t.Fatalf("%d entries, problems %q", len(folder.Rows), folder.Problems)
	}
	e := folder.Entries[folder.Rows[0].Key]
	if e.Event != nil || e.Source.Address != "inbox" || e.Content.HTML != "<p>Bring a blanket.</p>" {
		t.Errorf("event %v, source %q, content %q", e.Event, e.Source.Address, e.Content.HTML)
	}
}
