// Package sheet reads a spreadsheet of events, saved as CSV, into entries.
//
// It is kept by hand, so a row that is in doubt is never guessed at: it is left out, and named.
package sheet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"golang.org/x/text/unicode/norm"

	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/table"
)

const maxRows = 50_000

// RefuseWorkbook fails for a file in a spreadsheet program's own format: a ZIP file, or Excel's older one.
func RefuseWorkbook(body []byte) error {
	if bytes.HasPrefix(body, []byte("PK\x03\x04")) || bytes.HasPrefix(body, []byte("\xd0\xcf\x11\xe0")) {
		return errors.New("spreadsheet of events: the document is a workbook or an archive: save it as CSV")
	}
	return nil
}

// Parse reads a spreadsheet. It fails if the document has no header, since an error page or an
// empty file says nothing of which events are gone.
func Parse(doc string) (batch.Batch, error) {
	h, rows, err := readTable(doc)
	if err != nil {
		return batch.Batch{}, fmt.Errorf("spreadsheet of events: %w", err)
	}
	b := batch.Batch{Snapshot: true}
	seen, uses := map[record]bool{}, map[string]int{}
	for _, row := range rows {
		r, err := h.record(row.Cells)
		if _, repeated := headerOf(row); repeated || seen[r] || r == (record{}) {
			continue
		}
		seen[r] = true
		e, notes := r.entry(), []error{}
		if err == nil {
			notes, err = r.complete(e)
		}
		if err != nil {
			b.Undated, notes = append(b.Undated, e.Headline()), []error{err}
		} else {
			id := r.id(e, 0)
			e.ID = r.id(e, uses[id])
			uses[id]++
			b.Entries = append(b.Entries, e)
		}
		for _, note := range notes {
			b.Problems = append(b.Problems, fmt.Errorf("row %d, %.60q: %w", row.Number, r[title], note))
		}
	}
	return b, nil
}

// readTable returns the header and the rows below it. The separator is the one that gives a header.
func readTable(doc string) (header, []table.Row, error) {
	text, err := table.Text(norm.NFC.String(doc))
	if err != nil {
		return header{}, nil, err
	}
	var fault error
	for _, separator := range ",;\t|" {
		if !hasHeader(text, separator) {
			continue
		}
		rows, err := table.Rows(text, separator, 0)
		if fault = cmp.Or(fault, err); len(rows) > maxRows {
			return header{}, nil, fmt.Errorf("more than the limit of %d rows", maxRows)
		}
		for i, row := range rows {
			if h, ok := headerOf(row); ok {
				return h, rows[i+1:], nil
			}
		}
	}
	return header{}, nil, cmp.Or(fault, errors.New(`no row has the headers "title" and "start"`))
}
