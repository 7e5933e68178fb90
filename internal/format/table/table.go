// Package table reads CSV as people and spreadsheets save it.
package table

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
)

// A Row holds trimmed cells, of which at least one is not empty.
type Row struct {
	// Number is the row's in a spreadsheet: empty rows count, and line breaks in a cell do not.
	Number int
	Cells  []string
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x1a", "")

// Text returns a document with plain line ends. It fails if the document is plainly no table.
func Text(doc string) (string, error) {
	if strings.IndexAny(strings.TrimSpace(doc), "<{") == 0 {
		return "", errors.New("the document is markup or JSON, not a table")
	}
	return lineEnds.Replace(doc), nil
}

// Rows reads the result of [Text]. Lines that start with comment are skipped, unless that is zero.
func Rows(text string, separator, comment rune) ([]Row, error) {
	rows, err := read(text, separator, comment, false)
	if err == nil {
		return rows, nil
	}
	// Names such as Jo "JJ" Smith are typed without escapes. But an open quote
	// swallows the rows below it, or marks where the document was cut.
	rows, lazyErr := read(text, separator, comment, true)
	if lazyErr != nil || strings.Count(text[strings.LastIndexByte(text, '\n')+1:], `"`)%2 == 1 {
		return nil, err
	}
	return rows, nil
}

func read(text string, separator, comment rune, lazy bool) (rows []Row, err error) {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.Comment, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = separator, comment, -1, lazy, separator != '\t'
	for inCells := 0; ; {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		line, _ := r.FieldPos(0)
		row := Row{line - inCells, cells}
		for i, cell := range cells {
			inCells += strings.Count(cell, "\n")
			if lazy && strings.Contains(cell, "\n") {
				return nil, csv.ErrQuote
			}
			cells[i] = strings.TrimSpace(cell)
		}
		if slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
			rows = append(rows, row)
		}
	}
}
