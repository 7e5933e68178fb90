package registry

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

// resource writes a record whose title is its name and version. A negative version is a deletion.
func resource(name string, version int) string {
	status := map[bool]string{true: "deleted", false: "active"}[version < 0]
	return fmt.Sprintf(`<Resource status=%q updated="%d-01-01"><identifier>ivo://x/%s</identifier><title>%[3]s%d</title></Resource>`,
		status, 2000+max(version, -version), name, version)
}

func resources(records ...string) string {
	return "<VOResources>" + strings.Join(records, "") + "</VOResources>"
}

// A mirror is a registry on loopback, and a model of the store that harvests it.
type mirror struct {
	t       testing.TB
	options Options
	client  *fetch.Client

	mu    sync.Mutex
	files map[string]string // a body that is a number is a status; a name with ! is not in the index
	busy  map[string]string // the Retry-After of a 503 that comes once
	asked int

	memo  Memo
	store map[string]string
	added int
}

func newMirror(t testing.TB, files map[string]string) *mirror {
	m := &mirror{t: t, files: files, store: map[string]string{}, client: fetch.New(fetch.Options{})}
	s := httptest.NewServer(m)
	t.Cleanup(s.Close)
	t.Cleanup(m.client.Close)
	m.options.URL = s.URL + "/"
	return m
}

func (m *mirror) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.asked++
	name := r.RequestURI[1:]
	if wait := m.busy["!"+name]; wait != "" {
		delete(m.busy, "!"+name)
		w.Header().Set("Retry-After", wait)
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	body := m.files[name] + m.files["!"+name]
	if name == "" && body == "" {
		var page strings.Builder
		for _, name := range slices.Sorted(maps.Keys(m.files)) {
			if name[0] != '!' {
				fmt.Fprintf(&page, "<a href=%q></a>", name)
			}
		}
		body = page.String()
	}
	tag := fmt.Sprintf(`"%x"`, xxh3.HashString(body))
	if status, err := strconv.Atoi(body); err == nil {
		w.WriteHeader(status)
	} else if w.Header().Set("ETag", tag); r.Header.Get("If-None-Match") == tag {
		w.WriteHeader(http.StatusNotModified)
	} else {
		fmt.Fprint(w, body)
	}
}

func (m *mirror) set(name, body string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.files[name] = body; body == "" {
		delete(m.files, name)
	}
}

func (m *mirror) harvest() (Result, error) {
	present := map[string]bool{}
	m.added = 0
	r, err := Harvest(m.t.Context(), m.client, m.options, m.memo, func(entries []*atomstore.Entry) {
		for _, e := range entries {
			m.store[e.ID], present[e.ID] = e.Title.HTML, true
			m.added++
		}
	})
	for _, id := range r.Kept {
		present[id] = true
	}
	maps.DeleteFunc(m.store, func(id, _ string) bool { return slices.Contains(r.Deleted, id) || (r.Snapshot && !present[id]) })
	before, _ := json.Marshal(m.memo)
	after, _ := json.Marshal(r.Memo)
	m.memo = Memo{}
	if err := json.Unmarshal(after, &m.memo); err != nil || r.Changed == slices.Equal(before, after) {
		m.t.Fatalf("Changed is %v, %v\n%s\n%s", r.Changed, err, before, after)
	}
	return r, err
}

func (m *mirror) titles() string { return strings.Join(slices.Sorted(maps.Values(m.store)), " ") }

func (m *mirror) want(titles string) Result {
	m.t.Helper()
	r, err := m.harvest()
	if err != nil || m.titles() != titles {
		m.t.Fatalf("stored %q, want %q; %v, %v", m.titles(), titles, err, r.Failure)
	}
	return r
}

func TestAddEditMoveDelete(t *testing.T) {
	m := newMirror(t, map[string]string{"1": resources(resource("a", 1), resource("b", 1)), "2": resource("c", 1), "about": "<html>"})
	m.want("a1 b1 c1")
	if r := m.want("a1 b1 c1"); m.added != 0 || r.Changed || !r.Snapshot {
		t.Errorf("unchanged harvest added %d: %+v", m.added, r)
	}
	m.options.Refetch = true
	if m.want("a1 b1 c1"); m.added != 3 {
		t.Errorf("refetch added %d", m.added)
	}
	m.options.Refetch = false
	m.set("1", resource("a", 2))
	m.set("3", resource("b", 1))
	m.want("a2 b1 c1")
	m.set("2", "410")
	m.set("3", resource("b", -2))
	if r := m.want("a2"); !slices.Equal(r.Dead, []string{m.options.URL + "2"}) || !slices.Equal(r.Deleted, []string{"ivo://x/b"}) {
		t.Errorf("dead %v, deleted %v", r.Dead, r.Deleted)
	}
}

const wall = `<!DOCTYPE html><title>Just a moment</title><a href="/help">Why?</a>`

func TestWallDeletesNothing(t *testing.T) {
	m := newMirror(t, map[string]string{"1": resource("a", 1), "2": resource("b", 1), "!help": "403"})
	m.want("a1 b1")
	m.set("", wall)
	if _, err := m.harvest(); err == nil {
		t.Error("an index behind a wall is no failure")
	}
	m.set("", "")
	m.set("2", wall)
	for range 2 {
		if r := m.want("a1 b1"); !errors.Is(r.Failure, errPage) {
			t.Errorf("failure %v", r.Failure)
		}
	}
	m.set("2", "") // its record moves to a new link
	m.set("3", wall)
	m.want("a1 b1")
	m.set("3", resource("b", 1))
	m.want("a1 b1")

	m.set("3", "")
	m.set("about", "<html>")
	m.want("a1 b1")
	if r := m.want("a1"); !r.Changed {
		t.Error("the deletion would not be committed")
	}
}

func TestFailureDeletesNothing(t *testing.T) {
	for _, fault := range []string{"500", "403", resource("b", 1)[:50], " ", "<error>busy</error>", wall} {
		m := newMirror(t, map[string]string{"1": resource("a", 1), "2": resource("b", 1), "3": resource("c", 1)})
		m.want("a1 b1 c1")
		m.set("1", resource("d", 1))
		m.set("2", fault)
		m.set("3", resource("c", -2))
		if r := m.want("a1 b1 c1 d1"); !strings.HasPrefix(fmt.Sprint(r.Failure), m.options.URL+"2: ") {
			t.Errorf("%q: failure %v", fault, r.Failure)
		}
		m.set("2", resource("b", 1))
		m.want("b1 d1")
	}
}

func TestEmptiedIndex(t *testing.T) {
	for _, change := range [][2]string{{"", "<html>Back soon"}, {"1", "404"}} {
		m := newMirror(t, map[string]string{"1": resource("a", 1)})
		m.want("a1")
		m.set(change[0], change[1])
		for range 2 {
			if _, err := m.harvest(); !errors.Is(err, errEmptied) {
				t.Errorf("got %v", err)
			}
		}
		m.memo = Memo{}
		m.want("a1")
		m.options.Force = true
		m.want("")
	}
}

func page(name, token string) string {
	return "<OAI-PMH><ListRecords>" + resource(name, 1) + "<resumptionToken>" + token + "</resumptionToken></ListRecords></OAI-PMH>"
}

func TestListOfABusyService(t *testing.T) {
	t.Parallel()
	const first, second, third = "oai?verb=ListRecords", "!oai?resumptionToken=2&verb=ListRecords", "!oai?resumptionToken=3&verb=ListRecords"
	m := newMirror(t, map[string]string{first: page("a", "2"), second: page("b", "3"), third: page("c", "")})
	m.busy = map[string]string{second: "1"}
	if r := m.want("a1 b1 c1"); r.Failure != nil || m.asked != 5 {
		t.Errorf("%d requests, %v", m.asked, r.Failure)
	}

	breakOff := func(titles string) {
		m.mu.Lock()
		m.busy[third] = "3600"
		m.mu.Unlock()
		if r := m.want(titles); r.Failure == nil {
			t.Error("waited for an hour")
		}
		m.client.Resume(fetch.Host(m.options.URL))
	}
	m.set(second, page("d", "3"))
	breakOff("a1 b1 c1 d1")
	m.set(first, "500") // the list does not start again
	m.want("a1 c1 d1")

	m.set(first, page("e", "2"))
	breakOff("a1 c1 d1 e1")
	m.set(third, `<OAI-PMH><error code="badResumptionToken"/></OAI-PMH>`)
	m.want("a1 c1 d1 e1")
	m.set(first, page("f", ""))
	m.want("f1")
}

func TestServiceByItsBaseAddress(t *testing.T) {
	const first, second = "!oai?metadataPrefix=ivo_vor&set=s&verb=ListRecords", "!oai?resumptionToken=2&verb=ListRecords"
	m := newMirror(t, map[string]string{"!oai?set=s": `<OAI-PMH><error code="badVerb"/></OAI-PMH>`, first: page("a", "2"), second: page("b", "")})
	m.options.URL += "oai?set=s"
	m.want("a1 b1")
	m.set(second, page("c", ""))
	m.want("a1 c1")
	m.set(second, `<OAI-PMH><error code="badResumptionToken"/></OAI-PMH>`)
	if r := m.want("a1 c1"); fmt.Sprint(r.Failure) != "OAI-PMH error badResumptionToken" {
		t.Errorf("failure: %v", r.Failure)
	}
}

func TestListInAnotherFormatFails(t *testing.T) {
	const request = "oai?verb=ListRecords&metadataPrefix=oai_dc"
	m := newMirror(t, map[string]string{request: `<OAI-PMH><ListRecords><record><header><identifier>oai:x:1</identifier></header>` +
		`<metadata><dc><title>A thesis</title></dc></metadata></record></ListRecords></OAI-PMH>`})
	if r := m.want(""); !errors.Is(r.Failure, errOtherFormat) {
		t.Errorf("failure: %v", r.Failure)
	}
}

func TestPagedList(t *testing.T) {
	const second = "!oai?resumptionToken=a+b&verb=ListRecords"
	m := newMirror(t, map[string]string{"oai?verb=ListRecords&metadataPrefix=ivo_vor": page("a", "a b"), second: page("b", "")})
	m.want("a1 b1")
	m.set(second, page("c", ""))
	m.want("a1 c1")
	m.set(second, "404")
	m.want("a1 c1")
	m.set(second, page("d", "a b"))
	m.want("a1 c1 d1")
	m.set(second, page("d", ""))
	m.set("saved.xml", page("e", "more"))
	for range 2 {
		if r := m.want("a1 c1 d1 e1"); len(r.Problems) != 1 {
			t.Errorf("problems: %q", r.Problems)
		}
	}
}

// However records are copied, moved and lost, a complete harvest must give what a first one gives.
func TestHistoryDoesNotMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	m := newMirror(t, map[string]string{})
	m.options.Force = true
	for step := range 300 {
		var records []string
		for range random.IntN(4) {
			record := resource(string(rune('a'+random.IntN(4))), random.IntN(5)-1)
			records = append(records, strings.Replace(record, "</title>", fmt.Sprint("@", step, "</title>"), 1))
		}
		body := resources(records...)
		m.set(strconv.Itoa(random.IntN(4)), []string{"", "404", "500", body, body, body, body, body, body}[random.IntN(9)])
		r, err := m.harvest()
		if err != nil {
			t.Fatal(err)
		}
		if r.Failure == nil {
			fresh := &mirror{t: t, options: m.options, client: m.client, store: map[string]string{}}
			fresh.want(m.titles())
		}
	}
}

func TestLatestRecordWins(t *testing.T) {
	m := newMirror(t, map[string]string{"1": resource("a", 1), "2": resource("A", 3), "3": resource("a", -2)})
	m.want("A3")
	m.set("2", "")
	m.want("")
	m.set("3", "")
	m.want("a1")
}

func TestHostThatAsksForAPause(t *testing.T) {
	files := map[string]string{}
	for i := range 100 {
		files[strconv.Itoa(i)] = "429"
	}
	m := newMirror(t, files)
	r := m.want("")
	m.mu.Lock()
	defer m.mu.Unlock()
	if fetch.Overloaded(r.Failure, "host") == "" || m.asked > 1+workers {
		t.Errorf("%d requests, %v", m.asked, r.Failure)
	}
}

func TestLinksObeyTheAddressRules(t *testing.T) {
	inside := newMirror(t, map[string]string{"1": resource("a", 1)})
	file := filepath.Join(t.TempDir(), "b.xml")
	if err := os.WriteFile(file, []byte(resource("b", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	m := newMirror(t, map[string]string{inside.options.URL + "1": "", address.OfFile(file): "", "c": resource("c", 1)})
	m.client = fetch.New(fetch.Options{Private: func(a netip.AddrPort) bool { return a.String() == fetch.Host(inside.options.URL) }})
	defer m.client.Close()
	m.options.URL = strings.Replace(m.options.URL, "//", "//me:secret@", 1)
	if r := m.want("c1"); r.Failure == nil || strings.Contains(fmt.Sprint(r), "secret") {
		t.Errorf("got %+v", r)
	}
}

func TestFolder(t *testing.T) {
	dir := t.TempDir()
	for name, body := range map[string]string{
		"a #1.XML": resource("a", 1), "deep/er/b.atom": fixture(t, "feed.xml"), "._a.xml": "\x00", ".git/c.xml": resource("c", 1), "README": "x",
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(body), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	m := newMirror(t, nil)
	m.options.URL = address.OfFile(dir)
	m.want("A note a1")
	if r := m.want("A note a1"); m.added != 0 || !r.Snapshot || len(r.Problems) != 1 {
		t.Errorf("added %d: %+v", m.added, r)
	}
	m.options.URL += "/a%20%231.XML"
	m.want("a1")
	m.options.URL = address.OfFile(dir) + "/missing"
	if _, err := m.harvest(); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestCancel(t *testing.T) {
	m := newMirror(t, map[string]string{"1": resource("a", 1), "2": resource("b", 1)})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, err := Harvest(ctx, m.client, m.options, Memo{}, func([]*atomstore.Entry) { cancel() })
	if !errors.Is(err, context.Canceled) || r.Snapshot {
		t.Errorf("got %+v, %v", r, err)
	}
}

// BenchmarkHarvest reads 30,000 records, the size of the largest real archive, one to a document.
func BenchmarkHarvest(b *testing.B) {
	const count = 30_000
	record, _, _ := strings.Cut(fixture(b, "service.xml"), "</record>")
	record += "</record></ListRecords></OAI-PMH>"
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"1"`)
		switch {
		case r.Header.Get("If-None-Match") != "":
			w.WriteHeader(http.StatusNotModified)
		case r.URL.Path != "/":
			fmt.Fprint(w, strings.ReplaceAll(record, "/Comets", r.URL.Path))
		default:
			for i := range count {
				fmt.Fprintf(w, "<a href=%d></a>", i)
			}
		}
	}))
	defer s.Close()
	c := fetch.New(fetch.Options{})
	defer c.Close()
	harvest := func(b *testing.B, last Memo) Memo {
		added := 0
		r, err := Harvest(b.Context(), c, Options{URL: s.URL}, last, func(e []*atomstore.Entry) { added += len(e) })
		if err != nil || added+len(r.Kept) != count {
			b.Fatal(added, err, r.Failure)
		}
		return r.Memo
	}
	memo := harvest(b, Memo{})
	for i, last := range []Memo{{}, memo} {
		b.Run([]string{"first", "unchanged"}[i], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				harvest(b, last)
			}
		})
	}
}
