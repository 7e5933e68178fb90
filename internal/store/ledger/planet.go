package ledger

import (
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// PlanetFile, in the state, is the planet's own ledger.
const PlanetFile = "ledger.json"

// A Planet is the ledger of what no source's ledger can hold. It has nothing readable but the names of Venus's files.
type Planet struct {
	// Erased are the lines of erasure from every config that has used the store, and Spent those
	// among them that gave a name, and have found what it names.
	Erased []string `json:"erased,omitempty"`
	Spent  []string `json:"spent,omitempty"`
	// Hidden has the posts that the lines of the hide list meant.
	Hidden []Hiding `json:"hidden,omitempty"`
	// Blacklist has the posts that an imported Venus cache kept out.
	Blacklist Blacklist `json:"blacklist,omitempty"`
	// Fates has the marks of the posts whose source is forgotten, by what completes the words "it was".
	Fates map[string][]Mark `json:"fates,omitempty"`
	// Rekeyed leads from an address that differs from a stored source's only in a key to the source
	// that it has turned out to be. That is itself if it is a new one.
	Rekeyed map[atomstore.SourceKey]atomstore.SourceKey `json:"rekeyed,omitempty"`
}

// OpenPlanet reads the planet's ledger, as [Open] does.
func OpenPlanet(store *atomstore.Store) (*Planet, error) {
	return state.Read[Planet](store, PlanetFile)
}

// Save stages the planet's ledger, unless it is unchanged.
func (p *Planet) Save(store *atomstore.Store, change *atomstore.Change) error {
	for fate, marks := range p.Fates {
		slices.Sort(marks)
		p.Fates[fate] = slices.Compact(marks)
	}
	return state.Update(store, change, PlanetFile, p)
}

// EditPlanet reads the planet's ledger, has it changed, and saves it in a commit of its own.
func EditPlanet(w *atomstore.Writer, edit func(*Planet)) error {
	p, err := OpenPlanet(w.Store)
	if state.Tolerate(err) != nil {
		return err
	}
	edit(p)
	change := w.Change("")
	if err := p.Save(w.Store, change); err != nil {
		return err
	}
	return w.Commit(change)
}

// Erasures returns what the lines of erasure keep out.
func (p *Planet) Erasures() *Erasures {
	return ParseErasures(slices.DeleteFunc(slices.Clone(p.Erased), func(line string) bool { return slices.Contains(p.Spent, line) }))
}

func fateMarks(key atomstore.EntryKey, link string) []Mark {
	if link == "" {
		return []Mark{key}
	}
	page, _, _ := strings.Cut(link, "#")
	return []Mark{key, mark("page", address.Canonical(page))}
}

// AddFate notes what became of a post.
func (p *Planet) AddFate(fate string, key atomstore.EntryKey, link string) {
	p.AddMarks(fate, fateMarks(key, link))
}

// AddMarks is AddFate for posts that are hashed already.
func (p *Planet) AddMarks(fate string, marks []Mark) {
	if p.Fates == nil {
		p.Fates = map[string][]Mark{}
	}
	p.Fates[fate] = append(p.Fates[fate], marks...)
}

// FatesOf returns what became of the posts with an id or address.
func (p *Planet) FatesOf(id, link string) (fates []string) {
	wanted := fateMarks(atomstore.KeyOfEntry(id), link)
	for fate, marks := range p.Fates {
		if slices.ContainsFunc(marks, func(m Mark) bool { return slices.Contains(wanted, m) }) {
			fates = append(fates, fate)
		}
	}
	slices.Sort(fates)
	return fates
}
