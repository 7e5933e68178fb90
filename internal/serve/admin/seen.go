package admin

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/planet/members"
)

// maxListed is as many posts as a confirmation names.
const maxListed = 50

var errOutOfDate = errors.New("nothing was changed: that page was out of date, and this is how things stand now")

// seen returns a digest of what a page shows. Its form sends that back, so that an action applies
// to nothing else, whichever tab it comes from.
func seen(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// checkSeen refuses a form that was shown for something else than there is now, and leads to the page that has that.
func (v *visit) checkSeen(now, page string) error {
	if v.r.PostForm.Get("seen") != now {
		v.next = page
		return errOutOfDate
	}
	return nil
}

// pageOf returns the address of a page about a post or a source. Like every link of the admin page it
// holds no key, since proxies log it.
func pageOf(page, name string) string {
	return page + "?url=" + url.QueryEscape(address.WithoutKeys(name))
}

// restoreKeys undoes what pageOf did to the name that a page is asked for.
func (v *visit) restoreKeys() error {
	whole, err := members.WithKeys(v.Planet, v.r.Form.Get("url"))
	v.r.Form.Set("url", whole)
	return err
}

// some is the start of a list that may be too long for a page.
type some[T any] struct {
	First     []T
	All, More int
}

func firstOf[T any](all []T) some[T] {
	n := min(len(all), maxListed)
	return some[T]{all[:n], len(all), len(all) - n}
}
