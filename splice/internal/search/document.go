package search

import (
	"strings"

	"github.com/vesper-planet/vesper/internal/format/words"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// A Document is a post or an event, as plain text.
type Document struct {
	Card
	catalog.Text
	// SourceIDs and Years are what a reader can narrow a search by.
	SourceIDs []string
	Years     []int
	// IsOver marks an event of the past. Those are the last of their segment, and of any results.
	IsOver bool
}

// A Card is what a result shows beside its passage.
type Card struct {
	Headline string `json:"title"`
	// Link is absolute, or relative to the search page.
	Link string `json:"link"`
	// By names the sources, and the authors.
	By   string `json:"by"`
	Lang string `json:"lang,omitempty"`
	// Place is an event's location.
	Place string `json:"place,omitempty"`
	// Dates holds a post's date, if it has one, or some of an event's.
	Dates   []Date `json:"dates,omitempty"`
	IsEvent bool   `json:"event,omitempty"`
	// More says that a series goes on after its Dates.
	More bool `json:"more,omitempty"`
}

// A Date is on the planet's clock.
type Date struct {
	// At is written as 2025-06-15, or as 2025-06-15T19:30.
	At        string `json:"at"`
	Cancelled bool   `json:"cancelled,omitempty"`
}

const (
	// blockSize is about the size of the pieces into which a text is cut, so that a passage of a
	// long post does not need all of it. The index says in which one a word first occurs.
	blockSize = 3000
	// maxBlocks is how many of them are kept for passages. The words of the rest are found too.
	maxBlocks = 128
	// cardSize is about the size of a Card in its file.
	cardSize = 200
)

// blocks cuts a text into one block or more, and returns what is left after maxBlocks.
func blocks(text string) (kept []string, rest string) {
	for len(kept) == 0 || text != "" && len(kept) < maxBlocks {
		end := words.Boundary(text, blockSize)
		if len(text)-end < blockSize/4 {
			end = len(text)
		}
		kept, text = append(kept, text[:end]), text[end:]
	}
	if text != "" { // the kept blocks must not hold all of a huge text in memory
		for i := range kept {
			kept[i] = strings.Clone(kept[i])
		}
	}
	return kept, text
}
