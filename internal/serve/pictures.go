package serve

import "context"

// A pictureCopier is the loop's memory of the background work for copy_images.
type pictureCopier struct {
	begun *snapshot
	ended chan error // nil unless the work is under way, or its end not yet seen
}

// copyPictures starts the work once for each snapshot, and so at least once a minute.
func (l *loop) copyPictures(ctx context.Context) {
	c := &l.pictures
	if len(c.ended) > 0 {
		l.failed("copying pictures", <-c.ended)
		c.ended = nil
	}
	if c.ended != nil || c.begun == l.snapshot || ctx.Err() != nil {
		return
	}
	p, ended := l.snapshot.planet, make(chan error, 1)
	c.begun, c.ended = l.snapshot, ended
	l.background.Go(func() { ended <- p.CopyPictures(ctx) })
}
