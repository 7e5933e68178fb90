package address

import (
	"net/url"
	"path"
	"strings"
)

// Folder returns the address of a planet's folder, ending in a slash, or "" if its link is no web address.
// A link names the folder, with or without a slash, or else the front page.
func Folder(link string) string {
	base, err := url.Parse(link)
	if err != nil || base.Host == "" {
		return ""
	}
	if folder, file := path.Split(base.Path); strings.HasSuffix(file, ".html") || strings.HasSuffix(file, ".htm") {
		base.Path, base.RawPath = folder, ""
	}
	base.RawQuery, base.Fragment, base.User = "", "", nil
	return strings.TrimSuffix(base.String(), "/") + "/"
}
