package spider

import (
	"cmp"
	"context"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/spider/internal/copier"
)

// CopyPictures fetches the pictures that the stored posts of the sources with CopyImages still
// lack, and removes the copies of posts that have gone. Call it after [Spider.Run] or
// [Spider.Commit], with all of the planet's sources. With force it tries again what has failed.
//
// It needs the lock only to write, for which it calls locked with the work to do. It reports
// whether a site that was built before the call is now out of date. A picture that cannot be had
// is no error.
func (s *Spider) CopyPictures(ctx context.Context, store *atomstore.Store, sources []Source, force bool,
	locked func(write func(*atomstore.Writer) error) error,
) (changed bool, err error) {
	var copying []copier.Source
	if slices.ContainsFunc(sources, func(source Source) bool { return source.CopyImages }) {
		states, err := state.ReadSources(store)
		if state.Tolerate(err) != nil {
			return false, err
		}
		for _, source := range sources {
			if source.CopyImages {
				// A copy is published, so it is fetched without the source's password.
				from := address.WithoutUser(cmp.Or(states.Of(source.Address).Location, source.url()))
				icons := []string{copies.FaceAddress(source.Face)}
				if st := states.Of(source.Address); st.Suspect == nil {
					icons = append(icons, copies.IconAddress(&st.Feed))
				}
				copying = append(copying, copier.Source{
					Icons: slices.DeleteFunc(slices.Compact(icons), func(icon string) bool { return icon == "" }),
					Key:   source.key(), From: from, Timeout: source.Timeout, UserAgent: source.UserAgent, NoHTTP2: source.NoHTTP2,
				})
			}
		}
	}
	c := &copier.Copier{Store: store, HTTP: s.http, Logger: s.options.Logger, Now: seconds(s.options.Now()), Force: force, Locked: locked}
	return c.Run(ctx, copying)
}
