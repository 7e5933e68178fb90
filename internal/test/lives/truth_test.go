package lives

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestFollowable(t *testing.T) {
	const stock = "<p>Welcome to this week's news of the project.</p>"
	day := time.Date(2020, 3, 1, 2, 0, 0, 0, time.UTC)
	first := entry{id: "1", link: "/a", title: "Newss of the week 7", body: stock + "<p>The roof is mended at last.</p>", date: day}
	other := &post{listed: []*entry{{id: "2", link: "/b", title: "News of the week 77", body: stock, date: day.AddDate(0, 0, 7)}}}
	for name, c := range map[string]struct {
		next entry
		want bool
	}{
		"by its id":                {entry{id: "1", link: "/new", body: stock}, true},
		"by its mended title":      {entry{link: "/new", title: "News of the week 7", body: stock}, true},
		"by its day in a new zone": {entry{link: "/new", body: stock, date: day.Add(-8 * time.Hour)}, true},
		"by a phrase":              {entry{link: "/new", body: "The roof is mended […]"}, true},
		"not by a stock phrase":    {entry{link: "/new", body: stock}, false},
		"not by a build's date":    {entry{link: "/new", body: stock, date: day, stamped: true}, false},
	} {
		p := &post{listed: []*entry{&first, &c.next}}
		m := &member{blog: &blog{all: []*post{p, other}}}
		if got := m.followable(p); got != c.want {
			t.Errorf("%s: followable is %v", name, got)
		}
	}
}

func TestRealPostsHaveOneTruth(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a/2020-01-05-oak.md":   "\ufeff---\r\ntitle: \"Oak\"\r\n---\r\nSome *tools*.\r\n",
		"a/oak-again.md":        "+++\ntitle = 'Oak'\ndate = 2020-01-05\n+++\nSome *tools*.\n",
		"a/undated.md":          "# About\nNo post.\n",
		"b/2020-01-07-oak.md":   "# Oak\nCarried from another blog.\n",
		"b/meetup-february.md":  "Title: Meetup\nDate: 2020-02-01 19:00\n\nCome along.\n",
		"b/2020-03-01-march.md": "# Meetup\nCome along.\n",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	archives, _, err := readArchives(dir)
	if err != nil || len(archives) != 2 {
		t.Fatalf("got %v, %v", archives, err)
	}
	if a := archives[0]; len(a.drafts) != 1 || a.drafts[0].body != "<p>Some <em>tools</em>.</p>\n" || a.needsDates {
		t.Errorf("a post that is there twice should be one, and an undated file none: %+v", a)
	}
	if b := archives[1]; len(b.drafts) != 2 || b.drafts[0].title != "Meetup" || !b.needsDates {
		t.Errorf("a carried post should be left out, and two meetups need their dates: %+v", b)
	}
}
