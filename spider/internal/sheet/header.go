package sheet

import (
	"errors"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/table"
)

type column int

const (
	title column = iota
	day
	start
	startTime
	end
	endTime
	place
	group
	categories
	link
	description
	columnCount
)

// columnNames has the headers of each column, the surest first: in English, German, French and Spanish.
// "Name", "address" and "notes" are missing on purpose, since in a form's answers they are the sender's own.
var columnNames = [columnCount][]string{
	title:       {"title", "event name", "name of event", "event", "subject", "what", "titel", "veranstaltung", "titre", "événement", "título", "evento"},
	day:         {"start date", "date", "when", "datum", "fecha"},
	start:       {"start", "starts", "beginn", "début", "inicio"},
	startTime:   {"start time", "time", "uhrzeit", "zeit", "heure", "hora"},
	end:         {"end", "end date", "ends", "ende", "fin"},
	endTime:     {"end time"},
	place:       {"place", "location", "venue", "where", "ort", "lieu", "lugar"},
	group:       {"group", "organisation", "organization", "gruppe", "verein", "veranstalter", "groupe", "grupo"},
	categories:  {"categories", "category", "kategorien", "kategorie", "catégories", "catégorie", "categorías", "categoría"},
	link:        {"link", "url", "website", "lien", "enlace"},
	description: {"description", "beschreibung", "descripción"},
}

// A header has the indexes of the cells of each column. Other columns may be private, and are not read.
type header struct {
	cells map[column]int
	width int
}

var headerMarks = strings.NewReplacer("_", " ", "-", " ", ":", " ", "*", " ", "?", " ")

func headerOf(row table.Row) (header, bool) {
	names := make([]string, len(row.Cells))
	for i, cell := range row.Cells {
		cell, _, _ = strings.Cut(cell, "(") // "Date (day first)"
		names[i] = strings.Join(strings.Fields(headerMarks.Replace(strings.ToLower(cell))), " ")
	}
	h := header{map[column]int{}, len(row.Cells)}
	for c, known := range columnNames {
		for _, name := range slices.Backward(known) {
			if i := slices.IndexFunc(names, func(cell string) bool { return cell == name || strings.TrimPrefix(cell, "event ") == name }); i >= 0 {
				h.cells[column(c)] = i
			}
		}
	}
	_, hasTitle := h.cells[title]
	_, hasDay := h.cells[day]
	_, hasStart := h.cells[start]
	return h, hasTitle && (hasDay || hasStart)
}

// hasHeader goes by single lines, so that a fault is told as the right separator finds it.
func hasHeader(text string, separator rune) bool {
	for line := range strings.Lines(text) {
		if _, ok := headerOf(table.Row{Cells: strings.Split(strings.ReplaceAll(line, `"`, ""), string(separator))}); ok {
			return true
		}
	}
	return false
}

func (h header) record(cells []string) (r record, err error) {
	for c, i := range h.cells {
		if i < len(cells) {
			r[c] = cells[i]
		}
	}
	if len(cells) > h.width && strings.Join(cells[h.width:], "") != "" {
		err = errors.New("it has more cells than the header: put quotes around a text that holds the separator")
	}
	return r, err
}
