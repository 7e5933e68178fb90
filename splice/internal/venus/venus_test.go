package venus

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/test/testenv"
	"github.com/vesper-planet/vesper/internal/venus/sitespec"
)

func load(t *testing.T, c sitespec.Template, source string) *Template {
	t.Helper()
	c.Path, c.Output = filepath.Join(t.TempDir(), c.Name), strings.TrimSuffix(c.Name, filepath.Ext(c.Name))
	if err := os.WriteFile(c.Path, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	return Load(&sitespec.Spec{Templates: []sitespec.Template{c}}).Templates[0]
}

func TestDeepPostDoesNotCostThePage(t *testing.T) {
	testenv.Need(t, "xsltproc")
	template := load(t, sitespec.Template{Name: "index.html.xslt"},
		`<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform"><template match="/"><copy-of select="."/></template></stylesheet>`)
	for depth, keepsMarkup := range map[int]bool{200: true, 300: false, 512: false} {
		// Slashes and brackets in text and attributes must not pass for the ends of elements.
		text := atomstore.Text{HTML: strings.Repeat(`<q title="/&gt;">/&gt;`, depth) + "word" + strings.Repeat("</q>", depth)}
		source := new(catalog.Source)
		source.State.Feed.Subtitle = text
		page, err := template.Execute(&Input{
			Zone: time.UTC, Sources: []*catalog.Source{source}, Posts: []Post{{&atomstore.Entry{ID: "a", Content: text}, source}},
			Publish: func(message string, _ *catalog.Source) string { return message },
		})
		if err != nil || strings.Count(string(page), "word") != 3 || strings.Contains(string(page), "</q>") != keepsMarkup {
			t.Errorf("depth %d: %v\n%.300s", depth, err, page)
		}
	}
}

func TestTitleCannotEndAStylesheetsCDATA(t *testing.T) {
	testenv.Need(t, "xsltproc")
	template := load(t, sitespec.Template{Name: "rss.xml.xslt"},
		`<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform" xmlns:a="http://www.w3.org/2005/Atom"><template match="/">
		<value-of disable-output-escaping="yes" select="concat('&lt;t>&lt;![CDATA[', //a:entry/a:title, ']]&gt;&lt;/t>')"/></template></stylesheet>`)
	title := atomstore.Text{HTML: "]]&gt;&lt;script/&gt;&lt;![CDATA["}
	page, err := template.Execute(&Input{
		Zone: time.UTC, Posts: []Post{{&atomstore.Entry{ID: "a", Title: title}, new(catalog.Source)}},
		Publish: func(message string, _ *catalog.Source) string { return message },
	})
	if err != nil || !strings.Contains(string(page), "script") || strings.Count(string(page), "]]>") != 1 {
		t.Errorf("got %q, %v, want one CDATA section around the title", page, err)
	}
}

func TestStylesheetSeesTheFeedsLicence(t *testing.T) {
	testenv.Need(t, "xsltproc")
	template := load(t, sitespec.Template{Name: "licence.txt.xslt"},
		`<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform" xmlns:a="http://www.w3.org/2005/Atom"><output method="text"/>
		<template match="/"><for-each select="//a:source/a:link"><value-of select="concat(@rel, ' ', @href)"/></for-each></template></stylesheet>`)
	source := new(catalog.Source)
	source.State.Feed.Links = []atomstore.Link{{Rel: "hub", Href: "https://hub.example/"}, {Rel: "license", Href: "https://terms.example/by"}}
	page, err := template.Execute(&Input{
		Zone: time.UTC, Posts: []Post{{&atomstore.Entry{ID: "a"}, source}},
		Publish: func(message string, _ *catalog.Source) string { return message },
	})
	if want := "license https://terms.example/by"; err != nil || string(page) != want {
		t.Errorf("got %q, %v, want %q", page, err, want)
	}
}

func TestEncoding(t *testing.T) {
	const text, xml = "é☃", `<?xml version="1.0"?>`
	for _, c := range []struct{ name, encoding, page, want string }{
		{"a.html.tmpl", "utf-8", text, text},
		{"a.html.tmpl", "html", text, "&#233;&#9731;"},
		{"a.html.tmpl", "iso-8859-1", text, "\xe9&#9731;"},
		{"a.xml.tmpl", "iso-8859-1", xml + "<a>" + text + "</a>", xml + "<a>" + text + "</a>"},
		{"a.xml.tmpl", "xml", xml + "<a>" + text + "</a>", xml + "<a>&#233;&#9731;</a>"},
		{"a.xml.tmpl", "xml", xml + "<a><![CDATA[é]]></a>", xml + "<a><![CDATA[é]]></a>"},
	} {
		template := load(t, sitespec.Template{Name: c.name, Encoding: c.encoding}, c.page)
		if got, err := template.Finish([]byte(c.page), template.Output); err != nil || string(got) != c.want {
			t.Errorf("%s in %s: got %q, %v, want %q", c.name, c.encoding, got, err, c.want)
		}
	}
}
