package registry

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/format/charset"
	"github.com/vesper-planet/vesper/internal/format/feed"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

const maxLinks = 200_000

var errTooManyLinks = fmt.Errorf("more than %d links in one registry", maxLinks)

// A listing is an index that has been read.
type listing struct {
	index
	links []string // each once
	from  string   // for requests; it may hold credentials
	// folder is the address that all the links of a folder start with.
	folder string
}

// name returns a link as the status page shows it, which is not the place for a local path.
func (l *listing) name(link string) string { return strings.TrimPrefix(link, l.folder) }

func readIndex(ctx context.Context, c patientClient, o Options, last Memo) (listing, error) {
	if path, ok := fetch.FilePath(o.URL, o.From); ok {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			if path, err = filepath.Abs(path); err != nil {
				return listing{}, err
			}
			links, err := folderLinks(path)
			return listing{links: links, from: o.URL, folder: address.OfFile(path) + "/"}, err
		}
	}
	request := fetch.Request{
		URL: o.URL, From: o.From, Accept: "text/html, application/xhtml+xml, */*;q=0.1",
		Timeout: o.Timeout, MaxSize: o.MaxSize,
	}
	if !o.Refetch {
		request.Validators = last.Index.Validators
	}
	response, err := c.Get(ctx, request)
	if err == nil && response.NotModified && response.URL != last.Index.URL {
		request.Validators = fetch.Validators{} // its relative links now lead elsewhere
		response, err = c.Get(ctx, request)
	}
	if err != nil {
		return listing{}, err
	}
	l := listing{index: index{URL: response.URL, Validators: response.Validators}, from: request.Referrer(response)}
	if response.NotModified {
		l.Title, l.links = last.Index.Title, make([]string, len(last.Documents))
		for i, d := range last.Documents {
			l.links[i] = d.URL
		}
		return l, nil
	}
	page := charset.HTML(response.Body, response.ContentType)
	if recordRoots[firstElement(page)] {
		l.links = []string{l.URL} // a registry of one document, such as an OAI-PMH list
		if isServiceBase(l.URL, page) {
			l.links[0] = firstPage(l.URL)
		}
		return l, nil
	}
	l.Title, l.links, err = pageLinks(page, l.URL)
	return l, err
}

// isServiceBase reports whether a page is an OAI-PMH service's complaint that it was asked for nothing.
func isServiceBase(link, page string) bool {
	if !address.IsHTTP(link) || isRequest(link) || firstElement(page) != "oai-pmh" {
		return false
	}
	_, err := parseDocument([]byte(page), "", "utf-8", feed.Options{})
	return errors.Is(err, serviceError("badVerb")) || errors.Is(err, serviceError("badArgument"))
}

// pageLinks returns a page's title, and its links to other documents.
func pageLinks(page, address string) (title string, links []string, err error) {
	self, err := url.Parse(address)
	if err != nil {
		return "", nil, err
	}
	base, seen := self, map[string]bool{address: true}
	tokens := html.NewTokenizer(strings.NewReader(page))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.SelfClosingTagToken {
			tokens.NextIsNotRawText() // in XHTML, <title/> and <script/> are empty
		} else if kind != html.StartTagToken {
			continue
		}
		switch name, _ := tokens.TagName(); string(name) {
		case "title":
			if title == "" && kind == html.StartTagToken && tokens.Next() == html.TextToken {
				title = fmt.Sprintf("%.200s", line(string(tokens.Text())))
			}
		case "base":
			if u := href(tokens, self); u != nil && base == self {
				base = u
			}
		case "a":
			u := href(tokens, base)
			if u == nil || seen[u.String()] {
				continue
			}
			if len(links) == maxLinks {
				return "", nil, errTooManyLinks
			}
			link := u.String()
			seen[link], links = true, append(links, link)
		}
	}
	return title, links, nil
}

var (
	fetchable = []string{"http", "https", "file"}
	// Browsers drop line breaks and tabs from an address.
	lineBreaks = strings.NewReplacer("\n", "", "\r", "", "\t", "")
)

// href returns where the present tag leads, or nil if that is not a document.
func href(tokens *html.Tokenizer, base *url.URL) *url.URL {
	for more := true; more; {
		var key, value []byte
		if key, value, more = tokens.TagAttr(); string(key) != "href" {
			continue
		}
		reference, _, _ := strings.Cut(lineBreaks.Replace(strings.TrimSpace(string(value))), "#")
		u, err := base.Parse(reference)
		if err != nil {
			u, err = base.Parse(strings.ReplaceAll(reference, "%", "%25"))
		}
		if err != nil || reference == "" || !slices.Contains(fetchable, u.Scheme) {
			return nil
		}
		u.User = nil // links are stored and shown
		return u
	}
	return nil
}

// folderLinks lists the XML files below a folder. Hidden files and folders belong to editors
// and version control.
func folderLinks(folder string) ([]string, error) {
	var links []string
	root := folder + string(filepath.Separator) // so that it may be a symbolic link
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		switch hidden := err == nil && path != root && strings.HasPrefix(d.Name(), "."); {
		case err != nil:
			return err
		case hidden && d.IsDir():
			return filepath.SkipDir
		case hidden, d.IsDir(), !isXMLName(d.Name()):
			return nil
		case len(links) == maxLinks:
			return errTooManyLinks
		}
		links = append(links, address.OfFile(path))
		return nil
	})
	return links, err
}

func isXMLName(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".xml", ".atom", ".rss", ".oaixml", ".vor":
		return true
	}
	return false
}
