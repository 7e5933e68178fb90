package lives

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// A planet replays its blogs' lives to the binary, and plays the operator.
type planet struct {
	calendar
	dice
	vesper, dir string
	members     []*member
	report      *Report

	server  *httptest.Server
	month   atomic.Int64
	undoing bool // an expunge is about to be undone
}

// A member is a blog with what has happened to it on the planet.
type member struct {
	*blog
	claims  map[*post]*claim
	owners  map[string]*post // by clue; made when it is first needed
	listed  *feed            // the author's last feed
	address int              // the one in the config

	filtered, held, retired bool
	heldSince               int
}

func (m *member) name() string { return fmt.Sprint("blog", m.number) }

// binMonths is how long a post is sure to stay in the bin, with bin_days as below.
const binMonths = 3

// judgeMonths is how often all are judged, since a later accident may bring back what was lost.
const judgeMonths = 24

const settings = `[Planet]
name = Lives
link = https://planet.example/
output_theme = theme
items_per_page = 1
older_pages = 0
bin_days = 120
cache_keep_entries = 1000000
`

func (p *planet) now() time.Time { return p.run(int(p.month.Load())) }

func (p *planet) url(m *member, address int) string {
	return fmt.Sprintf("%s/%s/feed%d.xml", p.server.URL, m.name(), address)
}

func (p *planet) live() error {
	mux := http.NewServeMux()
	for _, m := range p.members {
		mux.HandleFunc("/"+m.name()+"/", func(w http.ResponseWriter, r *http.Request) { p.answer(m, w, r) })
	}
	p.server = httptest.NewServer(mux)
	defer p.server.Close()
	if err := p.create(); err != nil {
		return err
	}
	mistake, expunge := p.between(p.months/4, p.months/2), p.between(p.months/2+3, p.months-1)
	for month := range p.months {
		p.month.Store(int64(month))
		err := p.step(month)
		if err == nil {
			switch month {
			case mistake:
				p.undoing = true
				_, err = p.command("expunge")
			case mistake + 1:
				_, err = p.command("expunge", "--undo")
			case mistake + 2:
				p.undoing = false
			case expunge:
				err = p.expunge()
			}
		}
		if err == nil && month > 0 && month%judgeMonths == 0 {
			err = p.judge(p.members...)
		}
		if err != nil {
			return err
		}
	}
	return p.judge(p.members...)
}

func (p *planet) answer(m *member, w http.ResponseWriter, r *http.Request) {
	month := m.months[p.month.Load()]
	w.Header().Set("Date", p.now().Format(http.TimeFormat))
	switch current := p.url(m, month.address); {
	case !strings.HasSuffix(current, r.URL.Path):
		http.Redirect(w, r, current, http.StatusMovedPermanently)
	case month.status != http.StatusOK:
		w.WriteHeader(month.status)
	case month.feed == nil:
		fmt.Fprint(w, "<!doctype html><html><title>For sale</title><p>This domain is for sale.</html>")
	default:
		if m.tagged {
			tag := m.etag(month.feed)
			w.Header().Set("ETag", tag)
			if r.Header.Get("If-None-Match") == tag {
				w.WriteHeader(http.StatusNotModified)
				return
			}
		}
		w.Header().Set("Content-Type", "application/xml; charset=utf-8")
		var body bytes.Buffer
		month.feed.write(&body)
		_, _ = body.WriteTo(w) // a reading that fails shows as lost posts
	}
}

// etag names a feed after the first month that served it.
func (b *blog) etag(f *feed) string {
	return fmt.Sprintf(`"%d"`, slices.IndexFunc(b.months, func(m month) bool { return m.feed == f }))
}

func (p *planet) create() error {
	config := settings
	for _, m := range p.members {
		config += fmt.Sprintf("\n[%s]\nname = %s\n", p.url(m, 0), m.name())
		if m.pruned {
			config += "cache_keep_entries = 10\n"
		}
	}
	if err := os.MkdirAll(filepath.Join(p.dir, "theme"), 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(p.dir, "theme", "list.html"), []byte(listTemplate), 0o666); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(p.dir, "config.ini"), []byte(config), 0o666)
}

// command runs vesper, and returns its standard output.
func (p *planet) command(args ...string) ([]byte, error) {
	cmd := exec.Command(p.vesper, append([]string{"--now", p.now().Format(time.RFC3339)}, args...)...)
	var remarks strings.Builder
	cmd.Dir, cmd.Stderr = p.dir, &remarks
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("vesper %s: %w\n%s", strings.Join(cmd.Args[1:], " "), err, &remarks)
	}
	return out, nil
}

// step is one month: the operator's edits, the run, and what the operator does about it.
func (p *planet) step(month int) error {
	for _, m := range p.members {
		if err := p.configure(m, m.months[month]); err != nil {
			return err
		}
	}
	if _, err := p.command("spider"); err != nil {
		return err
	}
	held, left, err := p.held()
	if err != nil {
		return err
	}
	for _, m := range p.members {
		if !m.retired {
			p.noteHold(m, month, held[m.name()])
			m.noteReading(month)
		}
		if left[m.name()] && !m.retired && !slices.ContainsFunc(m.months[m.heldSince:month], isStolen) {
			p.order(m, nil, "approve", p.url(m, m.address))
		}
	}
	for _, m := range p.members {
		if err := p.operate(m, month); err != nil {
			return err
		}
	}
	return nil
}

func (p *planet) configure(m *member, now month) error {
	if now.move && p.order(m, nil, "move", p.url(m, m.address), p.url(m, now.address)) {
		m.address = now.address
	}
	if now.filtered == m.filtered {
		return nil
	}
	m.filtered = now.filtered
	path := filepath.Join(p.dir, "config.ini")
	config, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	from := "name = " + m.name() + "\n"
	to := "exclude_categories = " + asideCategory + "\n" + from
	if !m.filtered {
		from, to = to, from
	}
	return os.WriteFile(path, []byte(strings.Replace(string(config), from, to, 1)), 0o666)
}

func isStolen(m month) bool { return m.stolen }

// held returns the names of the suspect sources, and of those whose hold has ended and left posts unpublished.
func (p *planet) held() (held, left map[string]bool, _ error) {
	out, err := p.command("status", "--json")
	if err != nil {
		return nil, nil, err
	}
	var sources []struct{ Name, State, Message string }
	if err := json.Unmarshal(out, &sources); err != nil {
		return nil, nil, fmt.Errorf("vesper status: %w", err)
	}
	held, left = map[string]bool{}, map[string]bool{}
	for _, s := range sources {
		held[s.Name], left[s.Name] = s.State == "suspect", strings.Contains(s.Message, "unless you approve")
	}
	return held, left, nil
}

func (p *planet) noteHold(m *member, month int, held bool) {
	now := m.months[month]
	// A held source that then fails may say only that.
	if now.feed == nil {
		return
	}
	if held && !m.held {
		m.heldSince = month
		what := "it is held, with cause"
		if !now.stolen && !now.mayHold {
			what = "it is held"
			p.miss(m, WronglyHeld, nil, m.describeHold(now.feed)...)
		}
		m.history = append(m.history, event{p.now(), what})
	}
	m.held = held
}

func (p *planet) operate(m *member, month int) error {
	now := m.months[month]
	if err := p.takeDown(m, now); err != nil {
		return err
	}
	if !m.held || m.retired || month < m.heldSince+m.delay || now.feed == nil {
		return nil
	}
	verb := "approve"
	if now.stolen {
		// Retiring hides whatever spam has got through, so look first.
		if err := p.judge(m); err != nil {
			return err
		}
		verb, m.retired = "retire", true
	}
	p.order(m, nil, verb, p.url(m, m.address))
	return nil
}

// order runs a command about a member or one of its posts, and reports whether it worked.
func (p *planet) order(m *member, about *post, args ...string) bool {
	m.history = append(m.history, event{p.now(), "the operator runs " + strings.Join(args, " ")})
	_, err := p.command(args...)
	if err != nil {
		p.miss(m, Refused, about, err.Error())
	}
	return err == nil
}

// takeDown hides or erases a post, by the address that it had when it was last listed.
func (p *planet) takeDown(m *member, now month) error {
	chosen := cmp.Or(now.hide, now.erase)
	if chosen == nil {
		return nil
	}
	c := m.claims[chosen.post]
	if !c.due() || c.takenDown || m.held || p.undoing {
		return nil
	}
	// A post that is already lost or doubled is a miss of its own.
	stored, err := p.stored(m)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(stored, func(s *storedEntry) bool { return s.post() == chosen.post.name })
	if i < 0 {
		return nil
	}
	name := stored[i].link()
	if chosen.post.link != "" {
		// A link that stands in for an id may name other blogs' posts too.
		if stored[i].ID == name {
			return nil
		}
		name = stored[i].ID
	}
	for j, s := range stored {
		if j != i && (s.post() == chosen.post.name || s.link() == name || s.ID == name) {
			return nil
		}
	}
	verb := "hide"
	if chosen == now.erase {
		verb, c.erased = "erase", true
	}
	c.takenDown = p.order(m, chosen.post, verb, name)
	c.released = !c.takenDown
	c.takenDownAt = p.now()
	return nil
}

// expunge gives up the archives of the pruned blogs, once they have been judged.
func (p *planet) expunge() error {
	if err := p.judge(p.members...); err != nil {
		return err
	}
	for _, m := range p.members {
		if !m.pruned {
			continue
		}
		m.history = append(m.history, event{p.now(), "the operator runs expunge"})
		readable := !m.held && !m.months[p.month.Load()].lapsed
		for post, c := range m.claims {
			if !readable || !slices.ContainsFunc(m.listed.entries, func(e *entry) bool { return e.post == post }) {
				c.released = true
			}
		}
	}
	_, err := p.command("expunge")
	return err
}
