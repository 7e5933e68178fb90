package websub

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

// Folder is the path, below the server's public address, of the callbacks.
const Folder = "websub/"

const (
	// askedLease is short enough for a subscription that a restart has orphaned to end soon.
	askedLease = 3 * 24 * time.Hour
	// The wait after a failure doubles between these. A hub that has refused gets the longest at once.
	firstRetry = 2 * time.Second
	lastRetry  = 6 * time.Hour
	// verifyWithin is how long a hub gets to send its challenge.
	verifyWithin = 2 * time.Minute
	// unsubscribeTries is how often a hub is asked to stop. After that, the lease runs out.
	unsubscribeTries = 3
	// hubRequests leaves most of a host's connections to the polls: blogs often are their own hubs.
	hubRequests = 2
)

// The values of hub.mode.
const (
	subscribe   = "subscribe"
	unsubscribe = "unsubscribe"
	denied      = "denied"
)

// A Subscriber keeps a subscription for each offer that it is given. It is safe for concurrent use.
type Subscriber struct {
	deliver func(Push)
	warn    func(string)
	ctx     context.Context //nolint:containedctx // It is the life of the subscriptions' goroutines.
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	client  *fetch.Client
	wanted  map[terms]*subscription
	byToken map[string]*subscription
	turns   map[string]chan struct{} // by the hub's host
}

// terms are what makes a subscription. If one changes, another subscription takes its place.
type terms struct{ source, hub, topic, base string }

type subscription struct {
	terms
	token, secret string
	answers       chan answer   // the hub's latest word
	dropped       chan struct{} // closed when it is no longer wanted
	reading       chan struct{} // held while a push is read

	// These are guarded by Subscriber.mu.
	offer  Offer
	asked  string // the mode of the request that awaits its challenge
	active bool
}

// An answer is a challenge that was met, or a denial.
type answer struct {
	mode  string
	lease time.Duration
}

// NewSubscriber returns a subscriber without subscriptions, which the caller closes. It calls
// deliver with each authentic push, and warn once when a hub begins to fail.
func NewSubscriber(deliver func(Push), warn func(string)) *Subscriber {
	s := &Subscriber{
		deliver: deliver, warn: warn,
		byToken: map[string]*subscription{}, turns: map[string]chan struct{}{},
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	return s
}

// Close stops asking hubs for anything.
func (s *Subscriber) Close() {
	s.cancel()
	s.running.Wait()
}

// Follow subscribes to the offers, and unsubscribes from all others. Base is the server's public
// address; without one, nothing is followed.
func (s *Subscriber) Follow(client *fetch.Client, base string, offers []Offer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := s.wanted
	s.client, s.wanted = client, map[terms]*subscription{}
	if base == "" {
		offers = nil
	}
	for _, o := range offers {
		t := terms{o.Source, o.Hub, o.Topic, base}
		sub := last[t]
		if delete(last, t); sub == nil {
			sub = &subscription{
				terms: t, token: rand.Text(), secret: rand.Text() + rand.Text(),
				answers: make(chan answer, 1), dropped: make(chan struct{}), reading: make(chan struct{}, 1),
			}
			s.byToken[sub.token] = sub
			s.running.Go(func() { s.keep(sub) })
		}
		sub.offer, s.wanted[t] = o, sub
	}
	for _, sub := range last {
		sub.active = false
		close(sub.dropped)
	}
}

var (
	errDenied     = errors.New("it denied the subscription")
	errUnverified = errors.New("it has not called back: check that websub_callback leads to this server")
)

// keep is the life of one subscription.
func (s *Subscriber) keep(sub *subscription) {
	defer s.leave(sub)
	retry, toldDenial := firstRetry, false
	err := s.ask(sub, subscribe)
	for wait := verifyWithin; ; {
		if err != nil && s.ctx.Err() == nil {
			if retry == firstRetry || errors.Is(err, errDenied) && !toldDenial {
				toldDenial = errors.Is(err, errDenied)
				s.warn(fmt.Sprintf("%s: the WebSub hub %s: %v; polling goes on", sub.source, fetch.Host(sub.hub), err))
			}
			wait, retry = retry, min(2*retry, lastRetry)
			if status, ok := errors.AsType[*fetch.StatusError](err); ok {
				wait = max(wait, min(status.RetryAfter, askedLease))
			} else if errors.Is(err, errDenied) {
				wait = lastRetry
			}
		}
		awaited := err == nil && s.awaits(sub)
		select {
		case <-s.ctx.Done():
			return
		case <-sub.dropped:
			return
		case a := <-sub.answers:
			if err = errDenied; a.mode == subscribe {
				err, retry, wait = nil, firstRetry, a.lease*3/4
			}
		case <-time.After(wait):
			if err = errUnverified; !awaited {
				err, wait = s.ask(sub, subscribe), verifyWithin
			}
		}
	}
}

func (s *Subscriber) awaits(sub *subscription) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return sub.asked != ""
}

// leave unsubscribes, unless the subscriber is closing, and forgets the callback.
func (s *Subscriber) leave(sub *subscription) {
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.byToken, sub.token)
	}()
	for try := 0; try < unsubscribeTries && s.ctx.Err() == nil; try++ {
		wait := verifyWithin
		if s.ask(sub, unsubscribe) != nil {
			wait = firstRetry << try
		}
		for timeout := time.After(wait); timeout != nil; {
			select {
			case <-s.ctx.Done():
				return
			case a := <-sub.answers:
				if a.mode != subscribe {
					return
				}
			case <-timeout:
				timeout = nil
			}
		}
	}
}

// ask sends a request to the hub, whose challenge may come before its answer.
func (s *Subscriber) ask(sub *subscription, mode string) error {
	s.mu.Lock()
	client, from, host := s.client, sub.offer.From, fetch.Host(sub.hub)
	if s.turns[host] == nil {
		s.turns[host] = make(chan struct{}, hubRequests)
	}
	turn := s.turns[host]
	sub.asked = mode
	s.mu.Unlock()

	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-s.ctx.Done():
		return s.ctx.Err()
	}
	form := url.Values{
		"hub.mode":     {mode},
		"hub.topic":    {sub.topic},
		"hub.callback": {strings.TrimSuffix(sub.base, "/") + "/" + Folder + sub.token},
		// WebSub has dropped this, but WordPress.com's hub refuses a request without it.
		"hub.verify": {"async"},
	}
	if mode == subscribe {
		form.Set("hub.secret", sub.secret)
		form.Set("hub.lease_seconds", strconv.Itoa(int(askedLease.Seconds())))
	}
	err := client.PostForm(s.ctx, sub.hub, from, form)
	if err != nil { // a hub can get its own words into an error, by way of a redirect
		if text := strings.NewReplacer(sub.token, "…", sub.secret, "…").Replace(err.Error()); text != err.Error() {
			return errors.New(text)
		}
	}
	return err
}
