package retention

import (
	"errors"
	"html"
	"regexp"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// damagedName starts the name of an entry's file that was set aside.
func damagedName(source atomstore.SourceKey, key atomstore.EntryKey) string {
	return string(source) + "-" + key.String()
}

// The first of each in an entry's file is the entry's own.
var (
	linkInFile  = regexp.MustCompile(`<link rel="alternate"[^>]*? href="([^"]*)"`)
	titleInFile = regexp.MustCompile(`<title[^>]*>([^<]*)`)
)

// traitsOfDamaged returns what can be made out of an entry's file that no parser reads.
func traitsOfDamaged(data []byte) match.Traits {
	entry, _, _ := strings.Cut(string(data), "<source")
	first := func(pattern *regexp.Regexp) string {
		if m := pattern.FindStringSubmatch(entry); m != nil {
			return html.UnescapeString(m[1])
		}
		return ""
	}
	return ledger.ByLinkAndTitle(first(linkInFile), first(titleInFile))
}

// discardDamaged stages the removal of some of the files that were set aside.
func discardDamaged(store *atomstore.Store, change *atomstore.Change, chosen func(name string) bool) error {
	names, err := state.Folder(store, state.DamagedFolder)
	for _, name := range names {
		if chosen(name) {
			err = errors.Join(err, state.SetFile(change, state.DamagedFolder+"/"+name, nil))
		}
	}
	return err
}
