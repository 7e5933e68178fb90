package readinglist

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/format/table"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

// addressHeaders name the column of addresses, where that is not the first.
var addressHeaders = []string{"feed", "feed_url", "xmlurl", "xml_url", "rss", "url", "address"}

// relativePath is how a path looks, and a header or a title does not.
var relativePath = regexp.MustCompile(`^[^\s#]*(/\S*|\.[A-Za-z]{3,4})$`)

func isAddress(cell string) bool {
	return scheme.MatchString(cell) || relativePath.MatchString(cell)
}

// readCSV takes addresses from the first column, and option names from the header.
func readCSV(text string) ([]Member, error) {
	text, err := table.Text(text)
	if err != nil {
		return nil, err
	}
	numbered, err := table.Rows(text, separator(text), '#')
	if err != nil {
		return nil, err
	}
	rows := make([][]string, len(numbered))
	for i, row := range numbered {
		rows[i] = row.Cells
	}
	first := slices.IndexFunc(rows, func(row []string) bool { return isAddress(row[0]) || slices.ContainsFunc(row, address.IsHTTP) })
	if first < 0 {
		return nil, nil
	}
	header := headerOf(rows[:first])
	if !strings.HasSuffix(text, "\n") && len(rows[len(rows)-1]) < len(header) {
		return nil, fmt.Errorf("%w: its last row is short and has no line break", xmltree.ErrCutOff)
	}
	column := addressColumn(header, rows[first])
	var members []Member
	for _, row := range rows[first:] {
		// Notes, totals and a repeated header name no source.
		if column >= len(row) || !isAddress(row[column]) {
			continue
		}
		m := Member{Address: row[column]}
		for i, cell := range row {
			switch {
			case i == column:
			case i < len(header):
				m.set(header[i], cell)
			case header == nil && address.IsHTTP(cell):
				m.set("link", cell)
			case header == nil && m.Options["name"] == "":
				m.set("name", cell)
			}
		}
		members = append(members, m)
	}
	return members, nil
}

// headerOf picks the header from the rows above the first address: the last of
// the widest, as titles and notes fill one cell.
func headerOf(rows [][]string) []string {
	var header []string
	most := 0
	for _, row := range rows {
		if filled := len(slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return cell == "" })); filled >= most {
			header, most = row, filled
		}
	}
	for i, cell := range header {
		header[i] = strings.Join(strings.Fields(strings.ToLower(cell)), "_")
	}
	return header
}

func addressColumn(header, row []string) int {
	if scheme.MatchString(row[0]) && slices.Index(header, "link") != 0 {
		return 0
	}
	for _, name := range addressHeaders {
		if i := slices.Index(header, name); i >= 0 {
			return i
		}
	}
	return slices.IndexFunc(row, isAddress)
}

// firstSeparator finds what ends a line's first cell. The "?;" is from xmpp: addresses.
var firstSeparator = regexp.MustCompile(`^(?:"[^"]*"|\?;|[^,;\t|"])*([,;\t|])`)

// separator returns the character that most often ends the first cell, among the
// first lines. Names and addresses hold commas and semicolons of their own.
func separator(text string) rune {
	const sample = 50
	votes := map[rune]int{}
	best, lines := ',', 0
	for line := range strings.Lines(text) {
		if lines++; lines > sample {
			break
		}
		m := firstSeparator.FindStringSubmatch(line)
		if m == nil || line[0] == '#' || strings.HasSuffix(m[0], "?;") {
			continue
		}
		found := rune(m[1][0])
		if votes[found]++; votes[found] > votes[best] {
			best = found
		}
	}
	return best
}
