package serve

import "context"

// announcePosts runs announce_command in the background, so that a slow one holds up nothing.
func (l *loop) announcePosts(ctx context.Context) {
	pub, p := &l.publisher, l.snapshot.planet
	if len(pub.announcing) > 0 {
		if l.failed("announce_command", <-pub.announcing) {
			pub.posts.fail()
		} else {
			pub.posts.wait = 0
		}
		pub.announcing = nil
	}
	if pub.announcing != nil || !pub.posts.due() || len(p.Config.Planet.AnnounceCommand) == 0 {
		return
	}
	result := make(chan error, 1)
	pub.announcing, pub.posts.owed = result, false
	l.background.Go(func() {
		result <- p.AnnouncePosts(ctx)
		l.wake.raise()
	})
}
