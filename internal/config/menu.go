package config

import (
	"errors"
	"regexp"
	"strings"

	"github.com/vesper-planet/vesper/sanitize"
	site "github.com/vesper-planet/vesper/splice/options"
)

// A MenuLink is one line of menu.
type MenuLink = site.MenuLink

// menu reads a title and an address from each line. A line that lacks either costs only itself.
func menu(l *loader, v value) ([]MenuLink, error) {
	var links []MenuLink
	for _, line := range v.Lines {
		if strings.TrimSpace(line.Text) == "" {
			continue
		}
		item := readMenuLink(line.Text)
		if item.Title == "" || !strings.ContainsAny(item.Link, "/.:") || sanitize.URL(item.Link, "https://example.org/") == "" {
			l.warn(line.Pos, "write a title and then an address, as in Download https://example.org/download/",
				"menu: %q is left out", withoutSecrets(line.Text))
			continue
		}
		links = append(links, item)
	}
	return links, nil
}

var (
	// menuForms are the ways in which people write a link: as in Markdown, with the address first,
	// and with the title first. A sign may stand between the two.
	menuForms = []*regexp.Regexp{
		regexp.MustCompile(`^\[(?P<title>.+)\]\((?P<link>\S+)\)$`),
		regexp.MustCompile(`^(?P<link>https?://\S+) (?:[|=-] )?(?P<title>[^/]+)$`),
		regexp.MustCompile(`^(?P<title>.+?)(?: ?\| ?|(?: ?[:=,]| ->?)? )(?P<link>[^\s|]+)$`),
	}
	// startsWithHost matches an address that lacks its scheme, and no page of a planet.
	startsWithHost = regexp.MustCompile(`(?i)^(www\.|([a-z0-9-]+\.)+([a-z]{2,}/|(com|org|net)$))`)
)

func readMenuLink(line string) MenuLink {
	for _, form := range menuForms {
		if m := form.FindStringSubmatch(strings.Join(strings.Fields(line), " ")); m != nil {
			link := unquote(m[form.SubexpIndex("link")])
			if startsWithHost.MatchString(link) {
				link = "https://" + link
			}
			return MenuLink{Title: readName(m[form.SubexpIndex("title")]), Link: withoutSecrets(link)}
		}
	}
	return MenuLink{}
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
