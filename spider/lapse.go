package spider

import (
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/vesper-planet/vesper/internal/format/feed"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

const (
	// A domain takes longer than lapsePeriod to expire and be bought. The planet must have seen half of that.
	lapsePeriod = 56 * 24 * time.Hour
	// A name at a blog service may be given to another after no more than briefLapse.
	briefLapse = 7 * 24 * time.Hour
)

// isLapse reports whether a failure says that the source is no more. A server that refuses, breaks
// or does not answer is still its owner's.
func isLapse(err error) bool {
	if status, ok := errors.AsType[*fetch.StatusError](err); ok {
		return isGone(status)
	}
	dns, ok := errors.AsType[*net.DNSError](err)
	return ok && dns.IsNotFound || errors.Is(err, feed.ErrHTML)
}

func isGone(status *fetch.StatusError) bool {
	return status.Code == http.StatusNotFound || status.Code == http.StatusGone
}

// noteLapse records that the source was found to be no more.
func noteLapse(s *state.Source, now time.Time) {
	from := now
	if s.Lapse != nil {
		from = earlier(s.Lapse.From, now)
	}
	s.Lapse = &state.Span{From: from, To: now}
}

// wasGoneFor reports whether the planet has seen the source be no more for so long, and not seen it work since.
func (in *ingest) wasGoneFor(period time.Duration) bool {
	lapse := in.state.Lapse
	return lapse != nil && lapse.To.Sub(lapse.From) >= period
}

func (in *ingest) hasLapsed() bool {
	return in.wasGoneFor(lapsePeriod/2) && (in.now.Sub(in.state.Lapse.From) >= lapsePeriod || in.state.Suspect != nil)
}
