package upgrade

import (
	"errors"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/internal/store/published"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// Format 1 had a file for each of the small records.

func (u *upgrade) upgradeOutbox() error {
	outbox, err := state.OutboxFile.Read(u.w.Store)
	if err != nil {
		return err
	}
	if queue := take[[]state.Due](u, "announce.json"); queue != nil {
		outbox.Announcing, outbox.Queue = true, queue
	}
	feeds := map[string]state.HubFeed{}
	for topic, sum := range take[map[string]string](u, "feed-sums.json") {
		feeds[topic] = state.HubFeed{Sum: sum}
	}
	for topic, changes := range take[map[string]int](u, "pings.json") {
		feeds[topic] = state.HubFeed{Sum: feeds[topic].Sum, Changes: changes}
	}
	outbox.Feeds = either(feeds, outbox.Feeds)
	outbox.Nodes = either(take[struct{ Nodes map[string]state.Node }](u, "published.json").Nodes, outbox.Nodes)
	outbox.Built = either(take[map[atomstore.SourceKey]state.Summary](u, "arrivals.json"), outbox.Built)
	return state.OutboxFile.Stage(u.w.Store, u.change, outbox)
}

func (u *upgrade) upgradeUpkeep() error {
	upkeep, err := state.UpkeepFile.Read(u.w.Store) // the old file has some of its fields
	if err != nil {
		return err
	}
	if done := take[*state.Import](u, "venus.json"); done != nil {
		upkeep.Venus = done
	}
	notices := map[string][]state.Notice{}
	for step, warnings := range take[map[string][]string](u, "notices.json") {
		notices[step] = state.NoticesOf(warnings)
	}
	upkeep.Notices = either(notices, upkeep.Notices)
	return state.UpkeepFile.Stage(u.w.Store, u.change, upkeep)
}

func (u *upgrade) upgradeSite() error {
	record, err := published.File.Read(u.w.Store)
	if err != nil {
		return err
	}
	type oldTags struct {
		ByFolder map[string][]uint64 `json:"by_folder"`
	}
	record.Tags = either(take[oldTags](u, "tags.json").ByFolder, record.Tags)
	record.Templates = either(take[map[string]published.Templates](u, "templates.json"), record.Templates)
	return published.File.Stage(u.w.Store, u.change, record)
}

// upgradePictures keeps the progress, by which a run also knows that the option has been turned off.
func (u *upgrade) upgradePictures() error {
	const oldRecord = "pictures.json"
	record := copies.Record{Progress: take[copies.Progress](u, "pictures-due.json")}
	data, err := state.File(u.w.Store, oldRecord)
	if data == nil {
		return err
	}
	record.Posts = copies.ParsePosts(data)
	if data, err = record.Encode(); err != nil {
		return err
	}
	return errors.Join(state.SetFile(u.change, oldRecord, nil), state.SetFile(u.change, copies.RecordFile, data))
}

// either returns what the old file had, if anything.
func either[K comparable, V any](old, current map[K]V) map[K]V {
	if len(old) > 0 {
		return old
	}
	return current
}
