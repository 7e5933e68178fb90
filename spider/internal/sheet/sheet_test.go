package sheet

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/atomstore"
)

func describe(doc string) string {
	b, err := Parse(doc)
	if err != nil {
		return err.Error()
	}
	when := func(t atomstore.EventTime) string {
		switch {
		case t.IsZero():
			return "-"
		case t.Date:
			return t.Wall.Format("2006-01-02")
		}
		return t.Wall.Format("2006-01-02T15:04") + t.Zone
	}
	var lines []string
	for _, e := range b.Entries {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s %s %s", e.Headline(), when(e.Event.Start), when(e.Event.End), e.Link())))
	}
	for _, err := range b.Problems {
		lines = append(lines, err.Error())
	}
	return strings.Join(lines, "\n")
}

func TestTimes(t *testing.T) {
	for cells, want := range map[string]string{
		"2025-07-19;":                             "2025-07-19 -",
		"2025-07-19 00:00:00;":                    "2025-07-19 -",
		"19.07.2025;19.07.2025":                   "2025-07-19 -",
		"19.07.2025;20.7.25":                      "2025-07-19 2025-07-21",
		"05.07.2025 14:00;16:00":                  "2025-07-05T14:00 2025-07-05T16:00",
		"19.07.2025 14.00 Uhr;19.07.2025":         "2025-07-19T14:00 -",
		"19.07.2025 22:00-02:00;":                 "2025-07-19T22:00 2025-07-20T02:00",
		"7/19/2025 2pm to 4:30 pm;":               "2025-07-19T14:00 2025-07-19T16:30",
		"19/07/2025 14:00;2025-07-20 12:00":       "2025-07-19T14:00 2025-07-20T12:00",
		"07/07/2025;":                             "2025-07-07 -",
		"Sat 05/07/2025;":                         "2025-07-05 -",
		"2025-07-19T14:00:00-05:00;16:00":         "2025-07-19T19:00UTC 2025-07-19T21:00UTC",
		"2025-07-19 14:00+02:00;2025-07-19 16:00": "2025-07-19T12:00UTC 2025-07-19T14:00UTC",
		"05/07/2025;":                             `row 2, "A": the start "05/07/2025" could be 7 May 2025 or 5 July 2025`,
		"05-07-2025 14:00;":                       "could be 5 July 2025 or 7 May 2025",
		"19-07-25;":                               "could be 25 July 2019 or 19 July 2025",
		"2025-05-01;05/07/2025":                   `2025-05-01 -` + "\n" + `row 2, "A": it is shown without an end, since that "05/07/2025" could be`,
		"2025-07-19;2025-07-18":                   "is before the start",
		"2025-07-19 14:00;2025-07-19 13:00":       "is before the start",
		"2025-07-19 14:00;late":                   `"late" is not a date`,
		"5.-6. Juli 2025;":                        "2025-07-05 2025-07-07",
		"July 5-6, 2025;":                         "2025-07-05 2025-07-07",
		"5-6 2025;":                               "is not a date",
		"19 July 2025 7-9pm;":                     "2025-07-19T19:00 2025-07-19T21:00",
		"19 July 2025 7:30 - 9:00 p.m.;":          "2025-07-19T19:30 2025-07-19T21:00",
		"19 July 2025 11-1pm;":                    "2025-07-19T11:00 2025-07-19T13:00",
		"19 July 2025 10am-4;":                    "2025-07-19T10:00 2025-07-19T16:00",
		"19 July 2025 12-2pm;":                    "2025-07-19T12:00 2025-07-19T14:00",
		"19 July 2025 10 till noon;":              "2025-07-19T10:00 2025-07-19T12:00",
		"19 July 2025 9 to midnight;":             "2025-07-19T21:00 2025-07-20T00:00",
		"19 July 2025 12 noon;midnight":           "2025-07-19T12:00 2025-07-20T00:00",
		"19.07.2025 14-16 Uhr;":                   "2025-07-19T14:00 2025-07-19T16:00",
		"19 juillet 2025 14h-16h30;":              "2025-07-19T14:00 2025-07-19T16:30",
		"31.06.2025;":                             "is not a date",
		"19 July;":                                "is not a date",
		"46023;":                                  "is not a date",
		";":                                       "it has no start",
	} {
		if got := describe("title;start;end\nA;" + cells); !strings.Contains(got, want) || strings.Contains(got, "row") && want[0] == '2' && !strings.Contains(want, "row") {
			t.Errorf("%s: got %q, want %q", cells, got, want)
		}
	}
}

func TestTables(t *testing.T) {
	const fair = "Fair 2025-07-19 -"
	for doc, want := range map[string]string{
		"Our dates, 2025;;\r\n;;\r\n\r\nSTART ; Title\r\n;\r\n19.07.2025;Fair\r\n": fair,
		"sep=;\rtitle;start\rFair;2025-07-19\rtitle;start\rFair;2025-07-19":        fair,
		"\"Title\"\t\"Start\"\tPhone\nFair\t2025-07-19\t123\n\t\t456":              fair,
		"title,date,time,url\n#1 \"hits\",2025-07-19,7pm,www.a.example/b":          `#1 "hits" 2025-07-19T19:00 - https://www.a.example/b`,
		"title,start\n": "",
		"Title,Date,Start,End\nFair,2025-07-19,14:00,16:00":                      "Fair 2025-07-19T14:00 2025-07-19T16:00",
		"Date,Title,Start\n2025-01-02,Fair,2025-07-19":                           fair,
		"Timestamp,Name,Event name,Event date (day first)\n1,Jo,Fair,19/07/2025": fair,
		"Event,Title,When?\n7,Fair,2025-07-19":                                   fair,
		"Titel;Datum;Uhrzeit\nFair;Sa, 19.07.2025;19.30 Uhr":                     "Fair 2025-07-19T19:30 -",
		"title,date,time\nFair,2025-07-19,All day":                               fair,
		"title,date,time\nFair,2025-07-19,evening":                               fair + "\n" + `row 2, "Fair": it is shown as a whole day, since "evening" is not a time: write it like 19:30`,
		"title,start,description\nFair,2025-07-19,\"a\n\nb\"\n\n,2025-07-20":     fair + "\n" + `row 4, "": it has no title`,
		"title,start,link\nFair,2025-07-19,javascript:x":                         fair + "\n" + `row 2, "Fair": the link "javascript:x" is not a web address`,
		"title,start,place\nFair,2025-07-19,Hall, Ely":                           `row 2, "Fair": it has more cells than the header: put quotes around a text that holds the separator`,
		"title;start\n\"Fair;2025-07-19\nQuiz;2025-07-20\n":                      `spreadsheet of events: record on line 2; parse error on line 3, column 17: extraneous or missing " in quoted-field`,
		"<!doctype html><title>Sign in</title>":                                  "spreadsheet of events: the document is markup or JSON, not a table",
		"":                                                                       `spreadsheet of events: no row has the headers "title" and "start"`,
	} {
		if got := describe(doc); got != want {
			t.Errorf("%q: got %q, want %q", doc, got, want)
		}
	}
}

func TestWorkbooksAreNamed(t *testing.T) {
	for body, refused := range map[string]bool{"PK\x03\x04\x14": true, "\xd0\xcf\x11\xe0\xa1": true, "PK,title,start": false} {
		if err := RefuseWorkbook([]byte(body)); (err != nil) != refused {
			t.Errorf("%q: got %v", body, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Dates\ntitle;start;end;place;group;categories;link;description\nA;19.07.2025 14:00-16:00;;Hall;Club;a,b;a.example;\"x\ny\"\nA;7/19/25;20 July 2025")
	f.Fuzz(func(t *testing.T, doc string) {
		b, _ := Parse(doc)
		ids := map[string]bool{}
		for _, e := range b.Entries {
			if ids[e.ID] || e.Event.Start.IsZero() || e.Event.End.Wall.Year() > 9999 {
				t.Errorf("%s: %+v", e.ID, e.Event)
			}
			ids[e.ID] = true
		}
	})
}
