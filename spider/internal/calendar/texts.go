package calendar

import (
	"cmp"
	"encoding/base64"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/htmltext"
	"github.com/vesper-planet/vesper/sanitize"
)

// texts returns all that an event says apart from its times.
func (e *event) texts(base string) atomstore.Override {
	// Apple leaves LOCATION out for some places that were picked from its map.
	place := cmp.Or(e.get("LOCATION").text(), unescape(e.get("X-APPLE-STRUCTURED-LOCATION").param("X-TITLE")))
	link := decodeEntities(e.get("URL").text())
	if strings.HasPrefix(link, "www.") {
		link = "https://" + link
	}
	o := atomstore.Override{
		Location:  Line(place, ", "),
		Link:      sanitize.URL(link, base),
		Cancelled: strings.HasPrefix(e.get("STATUS").word(), "CANCEL"),
	}
	text := func(p property, markup string) atomstore.Text {
		if markup == "" {
			return atomstore.Text{}
		}
		return atomstore.Text{HTML: markup, Lang: p.param("LANGUAGE"), Base: base}
	}
	title := Line(e.get("SUMMARY").text(), " ")
	// Outlook frees the time of what it cancels, so a busy one only has such a title.
	if rest, ok := CutCancelled(title); ok && (o.Cancelled || e.get("X-MICROSOFT-CDO-BUSYSTATUS").word() != "BUSY") {
		title, o.Cancelled = rest, true
	}
	o.Title, o.Content = text(e.get("SUMMARY"), html.EscapeString(title)), text(e.description())
	return o
}

// description returns the richest of an event's descriptions as HTML, and the property that has it.
func (e *event) description() (property, string) {
	// Outlook writes a whole page of HTML even when there is nothing on it.
	shows := func(markup string) bool {
		return markup != "" && (sanitize.Text(markup) != "" || strings.Contains(markup, "<img"))
	}
	for _, name := range [...]string{"STYLED-DESCRIPTION", "X-ALT-DESC"} {
		p := e.get(name)
		isHTML := strings.HasPrefix(strings.ToLower(cmp.Or(p.param("FMTTYPE"), "text/html")), "text/html")
		if rich := p.text(); isHTML && !strings.EqualFold(p.param("VALUE"), "URI") && shows(rich) {
			if !strings.Contains(rich, "<") { // WordPress keeps a post's paragraphs as blank lines
				rich = Description(rich)
			}
			// All-in-One Event Calendar escapes the line breaks of its page's head twice.
			if head, body, ok := strings.Cut(rich, "<BODY>"); ok {
				rich = strings.ReplaceAll(head, `\n`, "") + "<BODY>" + body
			}
			return p, rich
		}
	}
	p := e.get("DESCRIPTION")
	if rich := inlineHTML(p.param("ALTREP")); shows(rich) {
		return p, rich
	}
	if strings.HasSuffix(e.uid, "@meetup.com") && !markup.MatchString(p.value) {
		return p, fromMarkdown(p.text())
	}
	return p, Description(p.text())
}

// inlineHTML returns the HTML in a data: address, which is where Thunderbird keeps it.
func inlineHTML(address string) string {
	kind, data, _ := strings.Cut(address, ",")
	if kind = strings.ToLower(kind); !strings.HasPrefix(kind, "data:text/html") {
		return ""
	}
	data, _ = url.PathUnescape(data) // if it fails, there is still the text
	if strings.HasSuffix(kind, ";base64") {
		decoded, err := base64.StdEncoding.DecodeString(data)
		if err != nil {
			return ""
		}
		data = string(decoded)
	}
	return strings.ToValidUTF8(data, "\ufffd")
}

var (
	entity = regexp.MustCompile(`&(?:amp;)*#?\w{1,32};`)
	// lineMarkup adds the tags that a description may only be quoting. "The <dialog> element" is still text.
	lineMarkup = regexp.MustCompile(`(?i)</[a-z][a-z0-9]*>|<(?:strong|span|font)>|<[a-z]+\s+[\w-]+=["']|<!--.*-->`)
	cdata      = strings.NewReplacer("<![CDATA[", "", "]]>", "")
	lineBreak  = regexp.MustCompile(`(?i)<br ?/?>|</(?:p|div|li)>`)
)

// decodeEntities decodes what a web site has escaped, however often. It leaves "R&D" and "?a&copy=1".
func decodeEntities(s string) string {
	if !strings.Contains(s, "&") {
		return s
	}
	return entity.ReplaceAllStringFunc(s, func(escaped string) string {
		decoded, known := htmltext.Entity(strings.Replace(escaped, "amp;", "", strings.Count(escaped, ";")-1))
		if !known {
			return strings.Replace(escaped, "&amp;", "&", 1)
		}
		return decoded
	})
}

// Line returns a title or a place as one line of text, without the tags and entities that web sites
// leave in them. The separator joins its lines.
func Line(s, separator string) string {
	if s = decodeEntities(s); strings.Contains(s, "<![CDATA[") {
		s = cdata.Replace(s)
	}
	tagged := strings.Contains(s, "<") && (markup.MatchString(s) || lineMarkup.MatchString(s))
	if tagged {
		s = lineBreak.ReplaceAllString(s, "\n")
	}
	var parts []string
	// Templates write the commas of an address whose parts are empty.
	for part := range strings.SplitSeq(strings.ReplaceAll(s, separator, "\n"), "\n") {
		if part = strings.Trim(part, " \t\u00a0"+separator); part != "" {
			parts = append(parts, part)
		}
	}
	if s = strings.Join(parts, separator); tagged {
		return strings.Trim(sanitize.Text(strings.ReplaceAll(s, "&", "&amp;")), separator)
	}
	return s
}

// cancelWords are how Outlook, in its languages, and people say that an event is off.
var cancelWords = []string{
	"canceled", "cancelled", "canceled event", "cancelled event", "event canceled", "event cancelled",
	"abgesagt", "entfällt", "fällt aus", "storniert", "annulé", "annulée", "annule", "geannuleerd", "afgelast",
	"cancelado", "cancelada", "annullato", "annullata", "inställt", "inställd", "avbokat", "aflyst", "annulleret", "avlyst",
	"peruttu", "peruutettu", "odwołane", "anulowano", "anulowane", "zrušeno", "отменено", "キャンセル済み", "中止", "已取消", "취소됨",
}

// cancelMarks find the part of a title that is set off from the rest, before it or after it.
var cancelMarks = []*regexp.Regexp{
	regexp.MustCompile(`^[*\[(【 ]*(?P<mark>[\pL ]+?)\pZ*(?:[:：!*\])】]+(?: [-–—])?| [-–—|] )(?P<rest>.*)$`),
	regexp.MustCompile(`^(?P<rest>.+?)(?: [-–—|] |: | ?[*\[(]+)(?P<mark>[\pL ]+)[!*\])]*$`),
	// Capitals set it off too, if the rest has none beside them.
	regexp.MustCompile(`^(?P<mark>\p{Lu}+) (?P<rest>\pL\p{Ll}.*)$`),
	regexp.MustCompile(`^(?P<rest>.*\p{Ll}) (?P<mark>\p{Lu}+)!*$`),
}

// CutCancelled returns a title without its mark of cancellation, such as "Canceled:" or "(abgesagt)",
// and whether it had one.
func CutCancelled(title string) (string, bool) {
	lower := strings.ToLower(title)
	if !slices.ContainsFunc(cancelWords, func(word string) bool { return strings.Contains(lower, word) }) {
		return title, false
	}
	for _, mark := range cancelMarks {
		pattern := mark
		m := pattern.FindStringSubmatch(title)
		if m != nil && slices.Contains(cancelWords, strings.ToLower(strings.TrimSpace(m[pattern.SubexpIndex("mark")]))) {
			return strings.TrimSpace(m[pattern.SubexpIndex("rest")]), true
		}
	}
	return title, false
}
