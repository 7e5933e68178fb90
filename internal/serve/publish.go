package serve

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/splice"
)

const (
	// rebuildEvery is the longest time between builds. It brings in what only time has changed,
	// and mends an output folder that someone has emptied.
	rebuildEvery = 15 * time.Minute
	// The wait after a failure to build or publish doubles between these.
	firstRetry = time.Second
	lastRetry  = 5 * time.Minute
)

// A publisher is the loop's memory of what it has built, and whom it has told.
type publisher struct {
	built *view
	site  *splice.Site
	// soon says that someone waits for the next build, which otherwise is not before rested.
	soon   bool
	rested time.Time
	// warned says that the warnings which an earlier run gave have been repeated.
	warned bool

	rebuild, announce, ping duty
	announcing              patience
	pinging                 chan pinged // nil unless pings are out, or not yet recorded
}

type pinged struct {
	sent planet.Pings
	err  error
}

// A duty is work that is tried until it succeeds, with growing waits.
type duty struct {
	owed bool
	at   time.Time
	wait time.Duration
}

func (d *duty) due() bool { return d.owed && !time.Now().Before(d.at) }

func (d *duty) fail() {
	d.wait = min(max(2*d.wait, firstRetry), lastRetry)
	d.owed, d.at = true, time.Now().Add(d.wait)
}

// outdated reports whether a site that was built from one view may differ in another.
func outdated(built, v *view) bool {
	if built == nil || built.planet != v.planet || built.stamp != v.stamp {
		return true
	}
	c := &v.planet.Config.Planet
	return v.minute.Sub(built.minute).Abs() >= min(c.PollInterval, rebuildEvery) ||
		v.minute.In(c.Timezone).YearDay() != built.minute.In(c.Timezone).YearDay()
}

// build brings the static site up to date. Unless someone waits, it takes at most a third of the time.
func (l *loop) build(ctx context.Context) {
	pub, v := &l.publisher, l.view
	if !outdated(pub.built, v) && !pub.rebuild.due() || l.locked || !pub.soon && time.Now().Before(pub.rested) {
		return
	}
	var report planet.Report
	run := func(p *planet.Live) (err error) {
		report, err = p.Run(ctx, planet.Steps{Splice: true})
		return err
	}
	start := time.Now()
	err := run(v.planet)
	if err == nil {
		l.tracker.prove(v.planet)
	} else if !errors.Is(err, atomstore.ErrLocked) && l.tracker.fallBack(v.planet, err, run) {
		l.wake.raise()
		return
	}
	if l.failed("building the site", err); l.locked {
		return
	}
	pub.built, pub.soon, pub.rested = v, false, time.Now().Add(2*time.Since(start))
	if err != nil {
		pub.rebuild.fail()
		return
	}
	pub.site, pub.rebuild = report.Splice.Site, duty{}
	pub.announce.owed, pub.ping.owed = true, true
	l.tell(report.News)
	if !pub.warned {
		pub.warned = true
		l.tell(slices.DeleteFunc(report.Warnings, func(w string) bool { return slices.Contains(report.News, w) }))
	}
}

// publish tells the XMPP service and the WebSub hub what the builds have changed.
func (l *loop) publish(ctx context.Context) {
	pub := &l.publisher
	if l.options.NoPublish || l.locked || pub.site == nil || pub.built.planet != l.view.planet || ctx.Err() != nil {
		return
	}
	l.ping(ctx)
	if !pub.announce.due() {
		return
	}
	err := l.givingWay(ctx, &pub.announcing, func(ctx context.Context) error { return l.view.planet.Announce(ctx, pub.site) })
	if !l.failed("publishing over XMPP", err) {
		pub.announce = duty{}
	} else if !l.locked && !errors.Is(err, context.Canceled) {
		pub.announce.fail()
	}
}

// ping waits for the hub in the background, so that a dead one holds up nothing.
func (l *loop) ping(ctx context.Context) {
	pub, p := &l.publisher, l.view.planet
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
