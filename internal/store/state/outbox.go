package state

import (
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

// OutboxFile holds what others have been told, and what they are yet to be.
const OutboxFile Group[Outbox] = "outbox.json"

// Outbox is the content of OutboxFile.
type Outbox struct {
	// Announcing says that the planet announces its posts, and Queue has those that are due, oldest first.
	Announcing bool  `json:"announcing"`
	Queue      []Due `json:"queue"`
	// Feeds are the planet's own that a WebSub hub hears of, by public address.
	Feeds map[string]HubFeed `json:"feeds"`
	// Nodes are those published to over XMPP, by their xmpp: address.
	Nodes map[string]Node `json:"nodes"`
	// Built has each source as the last build found it, so that the next looks for news only in those that have changed.
	Built map[atomstore.SourceKey]Summary `json:"built"`
}

// A Due is a post that has yet to be announced.
type Due struct {
	Source atomstore.SourceKey `json:"source"`
	Entry  atomstore.EntryKey  `json:"entry"`
	Since  time.Time           `json:"since"`
}

// A HubFeed is a feed as it was last built.
type HubFeed struct {
	// Sum is a hash, so that a feed which is written anew with the same bytes is no news.
	Sum string `json:"sum,omitempty"`
	// Changes counts those since the hub last heard, so that one made during a ping is not taken for told.
	Changes int `json:"changes,omitempty"`
}

// A Node is what has been sent to a pubsub node.
type Node struct {
	// Resource is the key of the node's resource, and empty for a river.
	Resource string `json:"resource,omitempty"`
	Items    []Sent `json:"items,omitempty"` // oldest first
	// Notice is what subscribers were last told: the new node's address, or closed.
	Notice string `json:"notice,omitempty"`
	// Failures counts the runs in a row that could not wind up a node that is no longer used.
	Failures int `json:"failures,omitempty"`
}

// Sent is an item of a node.
type Sent struct {
	Key      string `json:"key"`
	Revision uint64 `json:"revision"`
}

// A Summary tells whether a source has changed. Its times are in seconds since 1970.
type Summary struct {
	// Sum is that of the entries' keys.
	Sum      uint64 `json:"sum,string"`
	Newest   int64  `json:"newest"`
	Approved int64  `json:"approved,omitempty"`
	Settings string `json:"settings,omitempty"`
	// Folder says that the ledger has nothing but arrivals.
	Folder bool `json:"folder,omitempty"`
	// Noted is when a build last found the source changed.
	Noted int64 `json:"noted,omitempty"`
}
