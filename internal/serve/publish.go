package serve

import (
	"context"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/internal/planet/running"
	"github.com/vesper-planet/vesper/splice"
)

const (
	// rebuildEvery is the longest time between builds. It brings in what only time has changed,
	// and mends an output folder that someone has emptied.
	rebuildEvery = 15 * time.Minute
)

// A publisher is the loop's memory of what it has built, and whom it has told.
type publisher struct {
	built *snapshot
	site  *splice.Site
	// soon says that someone waits for the next build, which otherwise is not before rested.
	soon   bool
	rested time.Time
	// warned says that the warnings which an earlier run gave have been repeated.
	warned bool

	rebuild, announce, ping retry
	pinging                 chan pinged // nil unless pings are out, or not yet recorded

	posts      retry
	announcing chan error // nil unless announce_command is running, or has just ended
}

type pinged struct {
	sent running.Pings
	err  error
}

// outdated reports whether a site that was built from one snapshot may differ in another.
func outdated(built, now *snapshot) bool {
	if built == nil || built.planet != now.planet || built.stamp != now.stamp {
		return true
	}
	c := &now.planet.Config.Planet
	return now.minute.Sub(built.minute).Abs() >= min(c.PollInterval, rebuildEvery) ||
		now.minute.In(c.Timezone).YearDay() != built.minute.In(c.Timezone).YearDay()
}

// build brings the static site up to date. Unless someone waits, it takes at most a third of the time.
func (l *loop) build(ctx context.Context) {
	pub := &l.publisher
	if !outdated(pub.built, l.snapshot) && !pub.rebuild.due() && !pub.soon || l.locked || !pub.soon && time.Now().Before(pub.rested) {
		return
	}
	start := time.Now()
	now := l.tracker.look() // so that the served pages are never behind the static ones
	report, err := running.Run(ctx, now.planet.Planet, running.Steps{Splice: true})
	if l.failed("building the site", err); l.locked {
		return
	}
	l.buildErr.Store(&err)
	pub.built, pub.soon, pub.rested = now, false, time.Now().Add(2*time.Since(start))
	if err != nil {
		pub.rebuild.fail()
		return
	}
	pub.site, pub.rebuild = report.Splice.Site, retry{}
	pub.announce.owed, pub.ping.owed, pub.posts.owed = true, true, true
	l.tell(report.News)
	if !pub.warned {
		pub.warned = true
		l.tell(slices.DeleteFunc(report.Warnings, func(w string) bool { return slices.Contains(report.News, w) }))
	}
}

// publish tells the XMPP service, the WebSub hub and announce_command what the builds have changed.
func (l *loop) publish(ctx context.Context) {
	pub := &l.publisher
	if l.options.NoPublish || l.locked || pub.site == nil || pub.built.planet != l.snapshot.planet || ctx.Err() != nil {
		return
	}
	l.ping(ctx)
	l.announcePosts(ctx)
	l.attempt(ctx, "publishing over XMPP", &pub.announce, func(ctx context.Context) error { return l.snapshot.planet.Announce(ctx, pub.site) })
}

// ping waits for the hub in the background, so that a dead one holds up nothing.
func (l *loop) ping(ctx context.Context) {
	pub, p := &l.publisher, l.snapshot.planet
	if len(pub.pinging) > 0 {
		result := <-pub.pinging
		if len(result.sent) > 0 && l.failed("recording a ping", p.ClearPings(result.sent)) && l.locked {
			pub.pinging <- result
			return
		}
		if pub.pinging = nil; l.failed("publishing", result.err) {
			pub.ping.fail()
		} else {
			pub.ping.wait = 0
		}
	}
	if pub.pinging != nil || !pub.ping.due() || p.Config.Planet.PubSubHubbubHub == "" {
		return
	}
	results := make(chan pinged, 1)
	pub.pinging, pub.ping.owed = results, false
	l.background.Go(func() {
		sent, err := p.SendPings(ctx)
		results <- pinged{sent, err}
		l.wake.raise()
	})
}
