package search

// A packText is what a pack's text files are made of. A document that could not be read has no blocks.
type packText struct {
	cards  []Card
	blocks [][]string
	starts []place // of each file, and the end of the last
	stamp  Stamp
}

// A place is a block of a document, which is counted from the start of its pack.
type place struct{ document, block int }

// spread finds where each file starts, so that they are about the same size.
func (t *packText) spread(files int) {
	total, done := 0, 0
	for _, blocks := range t.blocks {
		for i := range blocks {
			total += weigh(blocks, i)
		}
	}
	t.starts = append(make([]place, 0, files+1), place{})
	for document, blocks := range t.blocks {
		for i := range blocks {
			size := weigh(blocks, i)
			if n := len(t.starts); n < files && done > 0 && (done+size/2)*files >= n*total {
				t.starts = append(t.starts, place{document, i})
			}
			done += size
		}
	}
	for len(t.starts) <= files {
		t.starts = append(t.starts, place{document: len(t.blocks)})
	}
}

func weigh(blocks []string, i int) int {
	if i == 0 {
		return cardSize + len(blocks[0])
	}
	return len(blocks[i])
}

// A piece is as much of a document as one text file has.
type piece struct {
	Document int `json:"n"`
	Card
	// Later says that the text is not the document's start.
	Later bool     `json:"later,omitempty"`
	Text  []string `json:"text"`
}

type textFile struct {
	Stamp  Stamp   `json:"stamp"`
	Pieces []piece `json:"pieces"`
}

func (t *packText) file(n int) textFile {
	pieces, from, to := []piece{}, t.starts[n], t.starts[n+1]
	for document := from.document; document <= to.document && document < len(t.blocks); document++ {
		first, end := 0, len(t.blocks[document])
		if document == from.document {
			first = from.block
		}
		if document == to.document {
			end = to.block
		}
		if first < end {
			pieces = append(pieces, piece{document, t.cards[document], first > 0, t.blocks[document][first:end]})
		}
	}
	return textFile{t.stamp, pieces}
}
