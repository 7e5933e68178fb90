package config

import (
	"fmt"
	"strings"
	"testing"
)

const withList = head + "exclude = planet\n[lists/all.csv]\ncontent_type = csv\nname = All\nlink = http://all/\nitems_per_feed = 3\nteam = red\n"

func TestTrustedMember(t *testing.T) {
	c := loadText(t, withList)
	list := c.Sources[0]
	s, err := c.Member(list, "http://u:p@a/", map[string]string{"Exclude": "own", "filters": "f.py", "items_per_feed": ""}, true)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, fmt.Sprintf("%s %s %s %q %v %d %d", s.Address, s.URL, s.List, s.Name+s.Link+string(s.Kind), s.Exclude, len(s.Filters), s.ItemsPerFeed),
		`http://a/ http://u:p@a/ lists/all.csv "" [planet own] 1 3`)
	equal(t, s.Options["team"]+s.Options["name"], "red")
	equal(t, list.Options["name"]+list.Options["exclude"], "All")

	s, err = c.Member(list, strings.Replace(list.URL, "all.csv", "feeds/a.xml", 1), nil, true)
	if err != nil || s.Address != "lists/feeds/a.xml" {
		t.Errorf("got %q, %v", s.Address, err)
	}
	if _, err := c.Member(list, "http://a/", map[string]string{"feed_timeout": "soon"}, true); err == nil {
		t.Error("took a bad value")
	}
}

func TestRemoteMember(t *testing.T) {
	c := loadText(t, withList)
	list := c.Sources[0]
	asked := map[string]string{"name": "%(team)s", "nick": "n", "api_token": "t", "a b": "c"}
	for key := range options {
		if asked[key] == "" {
			asked[key] = "../1"
		}
	}
	asked["content_type"] = "atomstore"
	s, err := c.Member(list, "http://u:p@a/", asked, false)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, s.Options, map[string]string{
		"name": "%(team)s", "nick": "n", "description": "../1", "facewidth": "../1", "faceheight": "../1", "team": "red", "items_per_feed": "3",
		"language": "../1",
	})
	equal(t, fmt.Sprint(s.URL, s.Remote, len(s.Filters), len(s.Refused)), fmt.Sprint("http://a/", true, 0, len(asked)-14))

	nested, err := c.Member(list, "http://b/", map[string]string{"content_type": "opml", "face": "b.png"}, false)
	if err != nil || nested.Kind != KindOPML || nested.Face != "b.png" {
		t.Fatalf("got %+v, %v", nested, err)
	}
	for _, address := range []string{"config.ini", "FILE:config.ini", `C:\feed.xml`, "", "http://a/\nb"} {
		if _, err := c.Member(nested, address, nil, true); err == nil {
			t.Errorf("a remote list named %q", address)
		}
	}
}

func TestRemoteListOnlyNarrows(t *testing.T) {
	c := loadText(t, withList+"exclude = list\ncategories = go\nexclude_categories = ads\n")
	s, err := c.Member(c.Sources[0], "http://a/", map[string]string{
		"exclude": "own", "exclude_categories": "cats", "categories": "any", "filter": `(a+)\1`, "filter_title": "a{999}", "filter_link": "(",
	}, false)
	equal(t, fmt.Sprint(s.Exclude, s.Categories, s.ExcludeCategories, s.Refused, err), "[planet list own] [go] [ads cats] [categories filter filter_link filter_title] <nil>")
}
