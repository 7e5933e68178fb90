package catalog

import (
	"cmp"
	"context"
	"path"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/selection/foreign"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/sanitize"
	"github.com/vesper-planet/vesper/splice/options"
)

// Settings are the options of one source.
type Settings = options.Source

// A Source is a subscription with its entries. Its Name and Link are the config's, or else its feed's.
type Source struct {
	Settings
	// Rank is the source's index in Catalog.Sources.
	Rank  int
	Key   atomstore.SourceKey
	State state.Source

	Health  state.Health
	Message string
	// Trouble is Message with its codes.
	Trouble problem.Problem
	// Dead says that it is retired, or that its site has been gone for long.
	Dead bool
	// GoneSince is zero unless its site is taken to be gone.
	GoneSince time.Time
	// LastPost is zero if the source has no dated post. One that is withdrawn does not count.
	LastPost time.Time
	// Err is set if the source is a folder that cannot be read.
	Err error

	// Outside says, in an edition, that the source is no part of it.
	Outside bool

	// Items are all its entries, newest first but for corrections. Posts and Events are those that are shown.
	Items         []Item
	Posts, Events []*Item
	// Later are the posts of after its retirement, which are not among Items.
	Later []index.Row

	sortName string
	secrets  secrets
	folder   *foreign.Folder
}

func loadSource(ctx context.Context, store *atomstore.Store, indexes index.Reader, settings Settings, states *state.Sources, o *Options) (*Source, error) {
	s := &Source{Settings: settings, Key: atomstore.KeyOfSource(settings.Address)}
	var rows []index.Row
	if s.Folder != "" {
		rows = s.readFolder(ctx, o)
	} else {
		var err error
		if rows, err = indexes.Rows(s.Key); err != nil {
			return nil, err
		}
		s.State = states.Of(s.Address)
	}
	if rows = s.cutAtRetirement(store, rows); s.Folder == "" {
		s.findSecrets()
		rows = s.publicRows(store, rows)
	}
	s.Items = make([]Item, len(rows))
	for i := range rows {
		s.Items[i] = Item{Row: &rows[i], Source: s}
		if s.LastPost.IsZero() && !rows[i].Marks.Has(atomstore.CalendarOnly|atomstore.Withdrawn) {
			s.LastPost = rows[i].Place()
		}
	}
	// Google names a calendar after its owner's e-mail address.
	s.Name = cmp.Or(s.Name, address.WithoutEmail(clean.Line(sanitize.Text(s.State.Feed.Title.HTML))), address.Site(s.CurrentAddress()), path.Base(s.CurrentAddress()))
	switch s.Link = sanitize.URL(s.Link, ""); {
	case !s.Disowned():
		s.Link = cmp.Or(s.Link, s.Publishable(s.State.Feed.Link()))
	case !s.Retired || s.State.Suspect != nil:
		s.Link = ""
	}
	s.sortName, s.GoneSince = Fold(s.Name), s.goneSince(o.Now)
	s.Dead = s.Disowned() || !s.GoneSince.IsZero()
	s.judge(o.Now)
	return s, ctx.Err()
}

func (s *Source) judge(now time.Time) {
	s.Health, s.Trouble = s.State.Health(now, s.LastPost, s.ActivityThreshold)
	if s.Retired {
		s.Health, s.Trouble = state.Retired, nil
	}
	s.Message = s.Trouble.Error()
}

// CurrentAddress returns the address that the config has for the source.
func (s *Source) CurrentAddress() string { return cmp.Or(s.Current, s.Address) }

// readFolder reads a source in place. It has no stored state, so it gets one for the moment.
func (s *Source) readFolder(ctx context.Context, o *Options) []index.Row {
	s.folder, s.Err = o.Folders.Read(ctx, foreign.Source{
		Address: s.Address, Name: s.Name, Link: s.Link, Path: s.Folder, Filter: s.Filter,
	}, o.Now)
	if s.Err != nil {
		s.State.Error, s.State.FailingSince = s.State.Say(problem.Of(s.Err)), o.Now
		return nil
	}
	s.State.LastSuccess, s.State.Problems, s.State.Held, s.State.Codes = o.Now, s.folder.Problems, s.folder.Held, s.folder.Codes
	return s.folder.Rows
}

// Fold returns text in lower case and without accents, for sorting and comparing names.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) && r < 0x0370 { // other scripts' marks are part of the letter
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
}
