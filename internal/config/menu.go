package config

import (
	"errors"
	"regexp"
	"strings"

	"github.com/vesper-planet/vesper/sanitize"
)

// A MenuLink is one line of menu.
type MenuLink struct {
	// Link is a full address, a path from the top of the host, or a path in the site.
	Title, Link string
}

// menu reads a title and an address from each line. A line that lacks either costs only itself.
func menu(l *loader, v value) ([]MenuLink, error) {
	var links []MenuLink
	for _, line := range v.Lines {
		words := strings.Fields(line.Text)
		if len(words) == 0 {
			continue
		}
		last := len(words) - 1
		item := MenuLink{readName(strings.Join(words[:last], " ")), withoutSecrets(unquote(words[last]))}
		if item.Title == "" || !strings.ContainsAny(item.Link, "/.:") || sanitize.URL(item.Link, "https://example.org/") == "" {
			l.warn(line.Pos, "write a title and then an address, as in Download https://example.org/download/",
				"menu: %q is left out", withoutSecrets(line.Text))
			continue
		}
		links = append(links, item)
	}
	return links, nil
}

// assetHost matches what a content security policy takes for a host, and then any path.
var assetHost = regexp.MustCompile(`^(?:(https?:)?//)?((?:\*\.)?[a-z0-9-]+(?:\.[a-z0-9-]+)*(?::\d+)?)(?:/[^;']*)?$`)

// assetHosts returns the hosts as a content security policy names them.
func assetHosts(_ *loader, v value) ([]string, error) {
	var origins []string
	for _, word := range commaOrSpaceFields(strings.ToLower(unquote(v.text))) {
		switch m := assetHost.FindStringSubmatch(word); {
		case m == nil:
			return nil, errors.New("expected hosts, such as static.example.org")
		case m[1] == "":
			// A bare host stands for the page's own scheme, which a page read from disk does not share.
			origins = append(origins, m[2], "https://"+m[2])
		default:
			origins = append(origins, m[1]+"//"+m[2])
		}
	}
	return unique(origins), nil
}
