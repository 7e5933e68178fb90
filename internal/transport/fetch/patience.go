package fetch

import (
	"io"
	"os"
	"time"

	"github.com/vesper-planet/vesper/internal/problem"
)

const (
	// A download that brings fewer bytes a second than steadyRate is a trickle.
	steadyRate = 8 << 10
	// longestDownload ends an endless stream, and is enough for 64 MiB at 1 Mbit/s.
	longestDownload = 10 * time.Minute
)

// A patience is the time that a request has left. It starts as the timeout and runs down. The
// bytes of the body win it back, up to the timeout, so a stall or a trickle uses it up and a steady
// download does not. Its clock runs only while the server is being waited for.
type patience struct {
	timeout, left, spent time.Duration

	since time.Time
	timer *time.Timer
}

// start runs the clock, and calls giveUp if the time runs out before stop.
func (p *patience) start(giveUp func()) {
	p.since, p.timer = time.Now(), time.AfterFunc(p.remaining(), giveUp)
}

func (p *patience) stop() {
	p.timer.Stop()
	passed := time.Since(p.since)
	p.left, p.spent = p.left-passed, p.spent+passed
}

func (p *patience) resume() {
	p.since = time.Now()
	p.timer.Reset(p.remaining())
}

func (p *patience) longest() time.Duration { return max(p.timeout, longestDownload) }

func (p *patience) remaining() time.Duration { return min(p.left, p.longest()-p.spent) }

// exhausted returns the error of a request whose time has run out.
func (p *patience) exhausted() error {
	after := p.timeout
	if p.spent >= p.longest() {
		after = p.longest()
	}
	return problem.Wrap(problem.New("timeout", "timed out after %v (feed_timeout)", after), os.ErrDeadlineExceeded)
}

// A patientReader credits what it reads to a patience whose clock is running.
type patientReader struct {
	body     io.Reader
	patience *patience
}

func (r patientReader) Read(b []byte) (int, error) {
	n, err := r.body.Read(b)
	p := r.patience
	p.stop()
	p.left = min(p.left+time.Duration(n)*time.Second/steadyRate, p.timeout)
	p.resume()
	return n, err
}
