package running

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/program"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/reports"
	"github.com/vesper-planet/vesper/internal/selection/arrival"
)

const (
	// A post for which the command still fails after announceFor is given up: it is no longer news.
	announceFor = 7 * 24 * time.Hour
	// After maxTimeouts the other posts wait for the next run. One may be the fault of its post.
	maxTimeouts = 2
)

// announce runs announce_command for each post that is due.
func announce(ctx context.Context, p *planet.Planet, locked locker) error {
	settings := &p.Config.Planet
	if len(settings.AnnounceCommand) == 0 {
		return nil
	}
	if queue, err := arrival.Queue(p.Store); err != nil || len(queue) == 0 {
		return err
	}
	// A server runs the command without the store's lock, and a run from cron must not do so beside it.
	turn := flock.New(filepath.Join(settings.CacheDirectory, "state", "announcing"))
	defer turn.Close()
	if ours, err := turn.TryLock(); !ours {
		return err
	}
	queue, err := arrival.Queue(p.Store)
	if err != nil {
		return err
	}
	c, err := p.Catalog(ctx)
	if err != nil {
		return err
	}
	var (
		command  = program.Command{Words: settings.AnnounceCommand, Timeout: settings.AnnounceTimeout, TimeoutOption: "announce_timeout"}
		book     = arrival.Open(p.Store, p.Now())
		first    error
		timeouts int
		givenUp  bool
		later    bool // the command has asked to leave the rest for the next run
	)
	for _, due := range queue {
		if it := arrival.Find(c, due); it != nil {
			arrived, err := book.Arrived(it)
			if err != nil {
				return err
			}
			if post, ok := reports.NewPostOf(p, c, it, arrived); !ok {
				err = c.Unreadable()[it.Source]
			} else if len(post.Editions) > 0 { // or no river has it
				err = announceOne(ctx, command, post)
			}
			overdue := p.Now().Sub(due.Since) >= announceFor
			if later = program.AsksForLater(err); later && !overdue {
				break
			}
			first = cmp.Or(first, err)
			if errors.Is(err, program.ErrTimeout) {
				timeouts++
			}
			if err != nil && ctx.Err() != nil || timeouts == maxTimeouts {
				break
			}
			if err != nil && !overdue {
				continue
			}
			givenUp = givenUp || err != nil
		}
		// Each is recorded at once, so that a crash repeats at most one.
		if err := locked(func(w *atomstore.Writer) error { return arrival.Done(w, due) }); err != nil {
			return err
		}
		if later {
			break
		}
	}
	if givenUp {
		return fmt.Errorf("%w; posts that have waited for a week are given up", first)
	}
	return first
}

func announceOne(ctx context.Context, command program.Command, post reports.NewPost) error {
	input, err := json.Marshal(post)
	if err != nil {
		return err
	}
	return command.Run(ctx, append(input, '\n'))
}

// AnnouncePosts runs announce_command for each post that is due. It takes the lock only to record
// each, and waits for it, so it is to be called in the background.
func (l *Live) AnnouncePosts(ctx context.Context) error {
	return announce(ctx, l.Planet, l.whenUnlocked(ctx))
}
