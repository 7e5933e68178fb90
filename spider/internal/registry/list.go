package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

const (
	// maxPages ends an OAI-PMH list that makes up tokens for ever.
	maxPages = 10_000
	// longestWait is how long, in all, a harvest waits where OAI-PMH services ask it to. The whole
	// run waits with it, so the rest of a list is then left for the next.
	longestWait = 2 * time.Minute
)

// voFormat is what OAI-PMH services call VOResource.
const voFormat = "ivo_vor"

var errOtherFormat = errors.New("the records are not VOResources, the only format that is read (metadataPrefix=" + voFormat + ")")

// A serviceError is the code of an OAI-PMH error.
type serviceError string

func (e serviceError) Error() string {
	if e == "cannotDisseminateFormat" {
		return "the service lacks that format, and only VOResources are read (metadataPrefix=" + voFormat + ")"
	}
	return fmt.Sprintf("OAI-PMH error %.40s", string(e))
}

// A patientClient keeps to OAI-PMH's flow control, in which 503 with Retry-After means "wait, and ask again".
// It is safe for concurrent use.
type patientClient struct {
	client *fetch.Client
	until  time.Time
}

func (c patientClient) Get(ctx context.Context, r fetch.Request) (*fetch.Response, error) {
	for {
		response, err := c.client.Get(ctx, r)
		status, refused := errors.AsType[*fetch.StatusError](err)
		if !refused || status.RetryAfter <= 0 || status.RetryAfter > time.Until(c.until) || !isRequest(r.URL) {
			return response, err
		}
		select {
		case <-time.After(status.RetryAfter):
			c.client.Resume(fetch.Host(r.URL))
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// readPages follows an OAI-PMH list to its end, if document i is a request to such a service.
func (h *harvest) readPages(ctx context.Context, i int, token string) error {
	d := &h.documents[i]
	for seen := map[string]bool{}; token != ""; {
		if !isRequest(d.URL) || seen[token] || len(seen) == maxPages {
			d.Partial = true
			d.Problems = append(d.Problems, problem.Plain("only part of a list (resumptionToken), so absent records are not deleted"))
			break
		}
		seen[token] = true
		d.Validators = fetch.Validators{} // the first page says nothing of the others
		var err error
		if token, err = h.readPage(i, token, h.get(ctx, nextPage(d.URL, token), fetch.Validators{})); err != nil {
			return err
		}
	}
	return nil
}

// readPage takes the page that a token led to, and returns the next token. If the service is only
// busy, the next harvest goes on from here. After any other failure, such as a token that has expired, it starts again.
func (h *harvest) readPage(i int, token string, got download) (next string, err error) {
	d := &h.documents[i]
	if d.Resume = ""; fetch.Overloaded(got.err, fetch.Host(d.URL)) != "" {
		d.Resume = token
	}
	c, err := h.parse(got)
	if err == nil && !c.isList {
		err = errors.New("the list goes on with something that is not OAI-PMH")
	}
	if err != nil {
		return "", err
	}
	h.take(i, c)
	return c.token, nil
}

// isRequest reports whether an address is an OAI-PMH request.
func isRequest(address string) bool {
	return queryOf(address).Has("verb")
}

func queryOf(address string) url.Values {
	u, err := url.Parse(address)
	if err != nil {
		return nil
	}
	return u.Query()
}

// firstPage returns the request for the records of the service at a base address.
func firstPage(base string) string {
	u, err := url.Parse(base)
	if err != nil {
		return base
	}
	query := u.Query()
	query.Set("verb", "ListRecords")
	query.Set("metadataPrefix", cmp.Or(query.Get("metadataPrefix"), voFormat))
	u.RawQuery = query.Encode()
	return u.String()
}

// isOtherFormat reports whether a request has asked for, and got, only records that cannot be read.
func isOtherFormat(request string, c contents) bool {
	format := queryOf(request).Get("metadataPrefix")
	return c.isList && format != "" && format != voFormat && len(c.problems) > 0 &&
		!slices.ContainsFunc(c.records, func(r record) bool { return !r.Withdrawn })
}

// nextPage returns the request that resumes the list of another.
func nextPage(request, token string) string {
	u, err := url.Parse(request)
	if err != nil {
		return request
	}
	query := u.Query()
	for _, exclusive := range []string{"metadataPrefix", "set", "from", "until"} {
		query.Del(exclusive)
	}
	query.Set("resumptionToken", token)
	u.RawQuery = query.Encode()
	return u.String()
}
