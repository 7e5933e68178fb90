package websub

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

const (
	maxChallenge = 2048
	// maxLease has even a lease for ever renewed now and then, since hubs forget.
	maxLease = 30 * 24 * time.Hour
)

// Callback answers a hub's request to the callback whose path ends in token.
func (s *Subscriber) Callback(w http.ResponseWriter, r *http.Request, token string) {
	w.Header().Set("Cache-Control", "no-store")
	switch r.Method {
	case http.MethodGet:
		s.verify(w, r, token)
	case http.MethodPost:
		s.receive(w, r, token)
	default:
		w.Header().Set("Allow", "GET, POST")
		http.Error(w, "method not allowed", http.StatusMethodNotAllowed)
	}
}

// verify meets a challenge, once, if it is for the request that was last sent (section 5.3).
func (s *Subscriber) verify(w http.ResponseWriter, r *http.Request, token string) {
	query := r.URL.Query()
	a, challenge := answer{query.Get("hub.mode"), leaseOf(query.Get("hub.lease_seconds"))}, query.Get("hub.challenge")
	if a.mode == denied {
		challenge = ""
	} else if challenge == "" || len(challenge) > maxChallenge {
		a.mode = ""
	}
	if a.mode == "" || !s.accept(token, query.Get("hub.topic"), a) {
		http.Error(w, "not asked for", http.StatusNotFound)
		return
	}
	// The challenge is a stranger's text, which no browser may take for a page (section 8.2).
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_, _ = io.WriteString(w, challenge) // a hub that has hung up will not push, and polling goes on
}

func leaseOf(text string) time.Duration {
	seconds, err := strconv.ParseInt(text, 10, 64)
	if err != nil || seconds <= 0 {
		return askedLease
	}
	return time.Duration(min(seconds, int64(maxLease/time.Second))) * time.Second
}

func (s *Subscriber) accept(token, topic string, a answer) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	sub := s.byToken[token]
	if sub == nil || topic != sub.topic || a.mode != denied && a.mode != sub.asked {
		return false
	}
	if a.mode == subscribe && s.wanted[sub.terms] != sub {
		return false
	}
	sub.asked, sub.active = "", a.mode == subscribe
	select {
	case <-sub.answers:
	default:
	}
	sub.answers <- a
	return true
}

// receive takes content (section 7).
func (s *Subscriber) receive(w http.ResponseWriter, r *http.Request, token string) {
	s.mu.Lock()
	sub := s.byToken[token]
	wanted := sub != nil && s.wanted[sub.terms] == sub
	active, limit := wanted && sub.active, int64(0)
	if active {
		limit = sub.offer.MaxSize
	}
	s.mu.Unlock()
	switch {
	case !wanted:
		http.Error(w, "no such subscription", http.StatusGone)
		return
	case !active:
		http.Error(w, "not subscribed", http.StatusNotFound)
		return
	}

	// One body at a time keeps a hub's pushes in order, and bounds the memory that it can take.
	select {
	case sub.reading <- struct{}{}:
		defer func() { <-sub.reading }()
	case <-r.Context().Done():
		return
	}
	body, err := readBody(w, r, limit)
	if _, big := errors.AsType[*http.MaxBytesError](err); big {
		http.Error(w, fmt.Sprintf("more than max_feed_size (%d bytes)", limit), http.StatusRequestEntityTooLarge)
		return
	} else if err != nil {
		http.Error(w, "the body broke off", http.StatusBadRequest)
		return
	}
	// A forger gets the same answer as the hub, and so learns nothing by trying.
	if signed(r.Header.Get("X-Hub-Signature"), sub.secret, body) {
		s.deliver(Push{Source: sub.source, Body: body, ContentType: r.Header.Get("Content-Type")})
	}
	w.WriteHeader(http.StatusAccepted)
}

func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	if r.ContentLength > limit {
		return nil, &http.MaxBytesError{Limit: limit}
	}
	return io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
}
