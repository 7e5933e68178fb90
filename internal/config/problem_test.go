package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
)

// expect checks that there is one problem for each of want, and that it holds that text.
func expect(t *testing.T, got Problems, want ...string) {
	t.Helper()
	if len(got) != len(want) {
		t.Errorf("got %d problems, want %q:\n%v", len(got), want, got)
		return
	}
	for i, p := range got {
		if !strings.Contains(p.String(), want[i]) {
			t.Errorf("got %q, want %q", p, want[i])
		}
	}
}

func problemsOf(paths ...string) Problems {
	_, err := Load(paths...)
	problems, _ := errors.AsType[Problems](err)
	return problems
}

func TestAllErrorsAreReported(t *testing.T) {
	inFolder(t, "config.ini", `[Planet]
items_per_page = many
timezone = Mars/Base
output_theme = nowhere
what is this
content_type = opml
link = %(link)s
template_files = a.tmpl ...tmpl
[DEFAULT]
exclude = fine
  (open
[a.tmpl]
filters = f>../out
[http://a/]
max_feed_size = 3 bushels
[http://b/]
content_type = atomstore
authoritative = perhaps
`)
	expect(t, problemsOf(),
		"config.ini:1: the planet has no name\nhint: ",
		`:2: items_per_page: expected a whole number, 0 or more, not "many"`,
		":3: timezone", ":4: output_theme", ":5: expected [section]", ":6: content_type = opml", ":7: link: %(…)s refers to itself",
		":8: template_files", ":11: exclude: bad regular expression `(open`: missing closing )",
		`:13: filters: "../out" is not a file inside output_dir`, ":15: max_feed_size", ":16: an atomstore", ":18: authoritative")
}

func TestUnusableFiles(t *testing.T) {
	inFolder(t, "empty.ini", "", "bare.ini", "\nname = P\n")
	expect(t, problemsOf("a.ini", "b.ini"), "a.ini: cannot read the config", "b.ini: cannot read the config")
	expect(t, problemsOf("empty.ini"), "empty.ini:1: the planet has no name")
	expect(t, problemsOf("bare.ini"), "has no name", "bare.ini:2: option outside any section")
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		"item_per_page = 3":                           ":3: unknown option item_per_page\nhint: did you mean items_per_page?",
		"output_dir = html # served":                  "are part of the value",
		"output-dir = x":                              "did you mean output_dir?",
		"[http://a/]\nnmae = A":                       "did you mean name?",
		"log_format = x\n[http://a/]\nlog_format = y": ":3: log_format is ignored",
		"[http://a/]\nolder_pages = 1":                "ignored in a source's section",
		"authoritative = yes":                         "ignored in [Planet]",
		" link = http://p/":                           ":3: this line is indented, so it is part of name",
		"[off-http://a/]":                             `unknown scheme "off-http"`,
		"[a.example/feed]":                            "no such file or folder",
		"[old.html.tmpl]":                             "no template_files or filters names it",
		"template_files = index.html.dj":              "runs only inside Venus",
		"template_files = a.xml.tmpl a.xml.xslt":      "also writes a.xml",
		"filters = x.plugin":                          "runs only inside Venus",
		"bill_of_materials = ../x.css":                "outside output_dir",
		"output_theme = musings":                      "default theme is used",
		"ignore_in_feed = colour":                     "has no effect",
		"link = planet.example":                       "not a full address",
		"motto = %(nothing)s":                         `no option "nothing"`,
		"[http://a:1@h/]\n[http://b:2@h/]":            "other credentials",
		"xmpp_publish_service = pubsub.example":       "without xmpp_jid",
		"[http://a/]\nnick = n\nformerly = http://i/\nhttps://b/\nx = 1": ":6: address without its brackets",
	} {
		expect(t, loadText(t, head+text).Warnings, want)
	}
}

func TestFreeKeysThatBecameOptions(t *testing.T) {
	c := loadText(t, head+"[http://a/]\nretired = 2019\napproved = by the board\nmembers = Ann and Bob\nprivate = mostly\n")
	expect(t, c.Warnings, `:4: retired: expected a date such as 2027-03-31, or true, not "2019", so it only reaches`,
		":5: approved", ":6: members names no address", `:7: private: expected true or false, not "mostly", so it counts as true`)
	s := c.Sources[0]
	equal(t, []bool{s.Retired.IsSet(), s.Approved.IsSet(), s.Private}, []bool{false, false, true})
	equal(t, s.Options, map[string]string{"retired": "2019", "approved": "by the board", "members": "Ann and Bob", "private": "mostly"})

	if _, err := c.Member(s, "http://b/", map[string]string{"retired": "2019"}, true); err == nil {
		t.Error("a reading list's bad date goes unreported")
	}
	inFolder(t, "config.ini", head+"[http://a/]\nmembers = http://b/ retired 2027-03-31\n")
	expect(t, problemsOf(), ":4: members: expected lines")
}

func TestStrayAddressRenamesNothing(t *testing.T) {
	c := loadText(t, head+"[http://a/]\nname = A\n\nhttp://b/\nname = B\nface = b.png\n")
	equal(t, c.Sources[0].Options, map[string]string{"name": "A"})
}

func TestMistypedHeaderKeepsItsSource(t *testing.T) {
	for _, header := range []string{
		"https://b/", "  [https://b/]", "\u00a0[https://b/]", "{https://b/}", "(https://b/)", "<https://b/>", "[[https://b/]]",
		"[htps://b/]", "[htttps://b/]", "[ttps://b/]", "[https:/b/]", "[https//b/]", "[https;//b/]",
	} {
		c := loadText(t, head+"[http://a/]\nname = A\n\n"+header+"\nname = B\n")
		got := func(c *Config) (all []string) {
			for _, s := range c.Sources {
				all = append(all, s.Address, s.Name)
			}
			return all
		}
		equal(t, got(c), []string{"http://a/", "A", "https://b/", "B"})
		if err := cmp.Or(SetAside(c.Files, "https://b/"), PutBack(c.Files, "https://b/"), MoveSource(c.Files, "https://b/", "https://c/", nil, "")); err != nil {
			t.Fatalf("%s: %v", header, err)
		}
		text, _ := os.ReadFile(c.Files[0])
		equal(t, got(loadText(t, string(text))), []string{"http://a/", "A", "https://c/", "B"})
	}
	equal(t, len(loadText(t, head+"hide = http://a/1\n\nhttp://spam/2\n").Sources), 0)
}

func TestMisspeltGuardStillGuards(t *testing.T) {
	c := loadText(t, head+"exlude = a\n[http://a/]\nexclude_category = b\nfitler = c\nprivat = true\ncontenttype = csv\n[http://b/]\nfiller = d\ncontent-type = rss\n")
	a, b := c.Sources[0], c.Sources[1]
	equal(t, fmt.Sprint(a.Exclude, a.ExcludeCategories, a.Filter, a.Private, a.Kind, b.Filter, b.Options["filler"]), fmt.Sprint([]string{"a"}, []string{"b"}, []string{"c"}, true, Kind("csv"), []string{}, "d"))
}
