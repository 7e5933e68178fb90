package feed

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"strings"

	jsonfeed "github.com/mmcdole/gofeed/json"

	"github.com/vesper-planet/vesper/internal/entry/batch"
)

// rewriteJSON returns the document that gofeed reads, and what had to be left out of it. With
// checkTypes, that includes each member that gofeed refuses for its type.
func rewriteJSON(members jsonObject, items []json.RawMessage, checkTypes bool) (doc io.Reader, problems []error) {
	head := maps.Clone(members)
	maps.DeleteFunc(head, func(key string, _ json.RawMessage) bool {
		return strings.EqualFold(key, "items") || strings.EqualFold(key, "user_comment")
	})
	// gofeed has no field for the hubs, and nobody reads the comment.
	head["user_comment"] = encodeJSON(strings.Join(hubsIn(members["hubs"]), "\n"))
	if checkTypes {
		dropRefused[jsonfeed.Feed](head)
	}
	start := append(bytes.TrimSuffix(encodeJSON(head), []byte("}")), `,"items":[`...)
	parts, comma := []io.Reader{bytes.NewReader(start)}, ""
	for i, item := range items {
		item, leftOut, err := rewriteItem(item, checkTypes)
		if problems = noteLoss(problems, i, leftOut, err); err == nil {
			parts, comma = append(parts, strings.NewReader(comma), bytes.NewReader(item)), ","
		}
	}
	return io.MultiReader(append(parts, strings.NewReader("]}"))...), problems
}

func hubsIn(list json.RawMessage) (addresses []string) {
	var hubs []struct{ Type, URL string }
	if json.Unmarshal(list, &hubs) != nil {
		return nil
	}
	for _, hub := range hubs {
		if !strings.EqualFold(hub.Type, "rssCloud") {
			addresses = append(addresses, hub.URL)
		}
	}
	return addresses
}

func rewriteItem(item json.RawMessage, checkTypes bool) (rewritten json.RawMessage, leftOut int, err error) {
	large := len(item) > batch.MaxEntrySize
	if item[0] != '{' {
		return nil, 0, errors.New("not a JSON object")
	}
	if !large && (!checkTypes || accepts[jsonfeed.Item](item)) {
		return item, 0, nil
	}
	var members jsonObject
	if err := json.Unmarshal(item, &members); err != nil {
		return nil, 0, err
	}
	var room batch.Room
	for key, value := range members {
		var html string
		if room.Text += len(key); key == "content_html" && json.Unmarshal(value, &html) == nil {
			members[key] = encodeJSON(room.Fit(html))
		} else {
			room.Text += len(value)
		}
	}
	if err := room.Err(); err != nil {
		return nil, 0, err
	}
	dropRefused[jsonfeed.Item](members)
	return encodeJSON(members), room.LeftOut, nil
}

// dropRefused removes the members that one of gofeed's structs cannot hold.
func dropRefused[T any](members jsonObject) {
	maps.DeleteFunc(members, func(key string, value json.RawMessage) bool {
		return !accepts[T](encodeJSON(jsonObject{key: value}))
	})
}

func accepts[T any](object []byte) bool { return json.Unmarshal(object, new(T)) == nil }

func encodeJSON[T string | jsonObject](value T) json.RawMessage {
	data, _ := json.Marshal(value) // every member has been through a decoder
	return data
}
