package feed

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/xmltree"
	"github.com/vesper-planet/vesper/internal/problem"
)

type jsonObject map[string]json.RawMessage

// RepairJSON repairs what text templates get wrong in JSON: control characters such as a line break
// within a string, an escaped apostrophe, and a comma after the last element.
func RepairJSON(doc string) []byte {
	out := make([]byte, 0, len(doc))
	inString := false
	for i := 0; i < len(doc); i++ {
		switch c := doc[i]; {
		case inString && c == '\\' && strings.HasPrefix(doc[i+1:], "'"): // as PHP's addslashes writes it
		case inString && c == '\\' && i+1 < len(doc):
			out = append(out, c, doc[i+1])
			i++
		case inString && c < ' ':
			out = fmt.Appendf(out, `\u%04x`, c)
		case c < ' ':
			out = append(out, ' ')
		case !inString && (c == ']' || c == '}'):
			out = append(bytes.TrimRight(out, ", "), c)
		default:
			inString = inString != (c == '"')
			out = append(out, c)
		}
	}
	return out
}

// splitJSON parts the items of a feed from its other members. It returns
// whatever came before a fault, and the fault.
func splitJSON(data []byte) (members jsonObject, items []json.RawMessage, err error) {
	dec := json.NewDecoder(bytes.NewReader(data))
	members = jsonObject{}
	_, err = dec.Token()
	for err == nil && dec.More() {
		var key json.Token
		if key, err = dec.Token(); err != nil {
			break
		}
		var value json.RawMessage
		if key == "items" {
			items, err = splitItems(dec, data)
		} else if err = dec.Decode(&value); err == nil {
			members[fmt.Sprint(key)] = value
		}
	}
	if err == nil {
		_, err = dec.Token()
	}
	switch {
	case err == nil, errors.Is(err, errTooMany):
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = xmltree.ErrCutOff
	default:
		err = problem.Errorf("json", "the JSON is broken after %d entries: %w", len(items), err)
	}
	return members, items, err
}

// splitItems returns parts of data, which dec is reading.
func splitItems(dec *json.Decoder, data []byte) (items []json.RawMessage, err error) {
	start, err := dec.Token()
	if err != nil || start == nil {
		return nil, err
	}
	if start != json.Delim('[') {
		return nil, errors.New(`"items" is not a list`)
	}
	var item json.RawMessage
	for dec.More() {
		if len(items) == maxEntries {
			return nil, errTooMany
		}
		if err := dec.Decode(&item); err != nil {
			return items, err
		}
		end := int(dec.InputOffset())
		items = append(items, data[end-len(item):end])
	}
	_, err = dec.Token()
	return items, err
}
