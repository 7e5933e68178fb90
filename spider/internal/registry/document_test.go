package registry

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/feed"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

func fixture(t testing.TB, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parseFixture(t *testing.T, name string) contents {
	c, err := parseDocument([]byte(fixture(t, name)), "", "", feed.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestResourceBecomesEntry(t *testing.T) {
	got := parseFixture(t, "service.xml").records[0].entry
	root, err := xmltree.Parse(got.Record)
	if err != nil || root.Attr(xmltree.XMLNS, "q1") == "" || root.Child("", "curation").Child("", "contact") == nil {
		t.Errorf("%v in record %s", err, got.Record)
	}
	want := &atomstore.Entry{
		ID:           "ivo://hilltop/comets",
		Title:        atomstore.Text{HTML: "Comets with q &lt; 1 AU"},
		Content:      atomstore.Text{HTML: "<p>Orbits &amp; magnitudes, nightly.</p><p>No &lt;b&gt; here.</p>"},
		Authors:      []atomstore.Person{{Name: "Orbit group"}},
		Contributors: []atomstore.Person{{Name: "Night staff"}},
		Categories:   []atomstore.Category{{Term: "comets"}},
		Publisher:    "Hilltop Observatory",
		Published:    time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC),
		Updated:      time.Date(2021, 1, 2, 3, 4, 5, 0, time.UTC),
		Links: []atomstore.Link{
			{Rel: "alternate", Href: "https://hilltop.example/comets"},
			{Rel: "related", Href: "https://hilltop.example/cone?", Title: "ivo://ivoa.net/std/ConeSearch"},
		},
		Record: got.Record,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestRecordIsDisarmed(t *testing.T) {
	e := parseFixture(t, "scripted.xml").records[0].entry
	if strings.Contains(e.Record, "RUN") || e.Title.HTML != "Plain" {
		t.Errorf("title %q, record %s", e.Title.HTML, e.Record)
	}
	if !strings.Contains(e.Record, `only="kept"`) || !strings.Contains(e.Record, `l:href="ivo://hilltop/frames#icrs"`) {
		t.Errorf("harmless attributes are gone: %s", e.Record)
	}
}

func TestKindsOfDocument(t *testing.T) {
	manySpaces := ""
	for i := range 200 {
		manySpaces += fmt.Sprintf(` xmlns:n%d="urn:%0100d"`, i, i)
	}
	for _, test := range []struct{ body, contentType, want string }{
		{fixture(t, "service.xml"), "text/html", "ivo://hilltop/comets -ivo://hilltop/gone -ivo://hilltop/header-wins -ivo://hilltop/idle"},
		{fixture(t, "feed.xml"), "", "urn:Note -urn:Old entry 2 has no id"},
		{`<entry xmlns="http://www.w3.org/2005/Atom"><id>urn:a</id><title>A</title></entry>`, "", "urn:a"},
		{"<resource><title>T</title></resource>", "", `record "T" has no identifier`},
		{"<!doctype html><p>About<br>us", "", ""},
		{`<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"/>`, "application/xml", ""},
		{"<h1>About</h1>us", "text/html", ""},
		{`<OAI-PMH><error code="noRecordsMatch"/></OAI-PMH>`, "", ""},
		{`<OAI-PMH><error code="badArgument"/></OAI-PMH>`, "", "error"},
		{"<urlset/>", "", "holds no record: the root element is <urlset>"},
		{"%PDF-1.7", "", "holds no record: it is application/pdf"},
		{"out of order", "text/plain", "error"},
		{"", "text/html", "error"},
		{fixture(t, "service.xml")[:900], "text/html", "error"},
		{"<b>Warning</b>" + fixture(t, "service.xml"), "text/html", "error"},
		{"<VOResources" + manySpaces + ">" + strings.Repeat(resource("a", 1), 200) + "</VOResources>", "", "error"},
	} {
		c, err := parseDocument([]byte(test.body), test.contentType, "", feed.Options{})
		var got []string
		for _, r := range c.records {
			got = append(got, map[bool]string{true: "-"}[r.Withdrawn]+r.ID)
		}
		for _, p := range c.problems {
			got = append(got, p.Error())
		}
		if err != nil {
			got = []string{"error"}
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%.60q: got %q, %v; want %q", test.body, got, err, test.want)
		}
	}
}

func TestPageLinks(t *testing.T) {
	title, links, err := pageLinks(`<title> A &amp; B </title><base href="/r/"><!-- <a href=no> --><script/>
		<A HREF=" 1?a=b&amp;c
=d#x "></A><a href="1?a=b&c=d"><a href="#top"><a name=x><a href="mailto:a@b"><a href="/index">
		<a href="//me:pw@other.example/100%"/>`, "https://r.example/index")
	want := []string{"https://r.example/r/1?a=b&c=d", "https://other.example/100%25"}
	if diff := cmp.Diff(want, links); diff != "" || title != "A & B" || err != nil {
		t.Error(title, err, diff)
	}
	var page strings.Builder
	for i := range maxLinks + 1 {
		fmt.Fprintf(&page, "<a href=%d>", i)
	}
	if _, _, err := pageLinks(page.String(), "https://r.example/"); fmt.Sprint(err) != "more than 200000 links in one registry" {
		t.Errorf("got %v", err)
	}
}

func FuzzDocument(f *testing.F) {
	for _, name := range []string{"service.xml", "scripted.xml", "feed.xml"} {
		f.Add(fixture(f, name))
	}
	f.Add("<title>t</title><base href=b/><a href=c>")
	f.Fuzz(func(t *testing.T, text string) {
		if _, _, err := pageLinks(text, "https://r.example/"); err != nil {
			t.Skip(err)
		}
		c, err := parseDocument([]byte(text), "", "", feed.Options{})
		if err != nil {
			return
		}
		for _, r := range c.records {
			if r.ID == "" || r.Withdrawn != (r.entry == nil) {
				t.Fatalf("record %+v", r)
			}
			if r.Withdrawn || r.entry.Record == "" {
				continue
			}
			root, err := xmltree.Parse(r.entry.Record)
			if err != nil {
				t.Fatalf("%v in %s", err, r.entry.Record)
			}
			before := root.XML()
			if disarm(root); root.XML() != before || activeSpaces[root.Space] {
				t.Fatalf("read again, the record is not harmless: %s", before)
			}
		}
	})
}
