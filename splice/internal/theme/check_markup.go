package theme

import (
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/internal/format/charset"
)

// computed stands for an action in a template, whose value is not known.
const computed = "{}"

var (
	anyAction = regexp.MustCompile(`(?s)\{\{.*?\}\}`)
	partCall  = regexp.MustCompile(`\{\{-?\s*(?:template|block)\s+"([^"]+)"`)
	// ownAction matches an action of ours, and not those of the template languages that scripts use.
	ownAction = regexp.MustCompile(`\{\{-?\s*(?:template "|(?:(?:range|with|if) [^{}]*)?\.(?:Planet|Posts|Sources|Upcoming|Root)\b)`)
	// sheetOrFont matches what a style sheet loads from another host, other than pictures.
	sheetOrFont = regexp.MustCompile(`(?i)@import\s*(?:url\(\s*)?["']?((?:https?:)?//[^\s"')]+)|url\(\s*["']?((?:https?:)?//[^\s"')]+\.(?:woff2?|[ot]tf))`)
	cssComment  = regexp.MustCompile(`(?s)/\*.*?\*/`)
)

// markupWarnings returns what the user's files have that will not reach readers as it was meant.
func (t *Theme) markupWarnings() (warnings []string) {
	guarded := t.underPolicy()
	for _, name := range t.own {
		f := t.files[name]
		warn := func(text string, at int, fault string) {
			if fault != "" && !slices.ContainsFunc(warnings, func(w string) bool { return strings.HasPrefix(w, f.label+":") && strings.HasSuffix(w, fault) }) {
				warnings = append(warnings, fmt.Sprintf("%s:%d: %s", f.label, 1+strings.Count(text[:at], "\n"), fault))
			}
		}
		switch ending := strings.ToLower(path.Ext(name)); {
		case guarded[name]:
			text, at := blank(anyAction, charset.Text(f.data), computed), 0
			for z := html.NewTokenizer(strings.NewReader(text)); z.Next() != html.ErrorToken; {
				size := len(z.Raw())
				for _, fault := range t.tagFaults(z.Token(), roleOf(name) == partFile) {
					warn(text, at, fault)
				}
				at += size
			}
		case roleOf(name) != assetFile:
		case name == "assets/custom.css" && len(guarded) > 0:
			text := blank(cssComment, charset.Text(f.data), "")
			for _, m := range sheetOrFont.FindAllStringSubmatchIndex(text, -1) {
				warn(text, m[0], t.assetFault(string(sheetOrFont.ExpandString(nil, "$1$2", text, m))))
			}
		case slices.Contains([]string{".txt", ".md", ".json", ".xml", ".htm", ".html", ".shtml", ".php"}, ending):
			text := charset.Text(f.data)
			if m := ownAction.FindStringIndex(text); m != nil {
				warn(text, m[0], "this file is published as it is, with its {{ }}\n"+
					"hint: only the .html files at the top of the theme and in parts/ are templates")
			}
		}
	}
	return warnings
}

// blank replaces each match, and keeps the numbers of the lines.
func blank(re *regexp.Regexp, text, with string) string {
	return re.ReplaceAllStringFunc(text, func(m string) string { return with + strings.Repeat("\n", strings.Count(m, "\n")) })
}

// underPolicy returns the templates of the pages that declare the planet's content policy.
func (t *Theme) underPolicy() map[string]bool {
	guarded := map[string]bool{}
	if !slices.ContainsFunc(t.own, func(name string) bool { return roleOf(name) != wordsFile }) {
		return guarded
	}
	calls, declares := map[string][]string{}, t.mentioning(".Planet.CSP")
	for _, name := range slices.Concat(t.names(partFile), t.names(pageFile)) {
		for _, m := range partCall.FindAllStringSubmatch(charset.Text(t.files[name].data), -1) {
			calls[name] = append(calls[name], canonical(partsDir+m[1]+".html"))
		}
	}
	for _, page := range t.names(pageFile) {
		used := map[string]bool{}
		for queue := []string{page}; len(queue) > 0; queue = queue[1:] {
			if !used[queue[0]] {
				used[queue[0]], queue = true, append(queue, calls[queue[0]]...)
			}
		}
		if slices.ContainsFunc(declares, func(name string) bool { return used[name] }) {
			maps.Copy(guarded, used)
		}
	}
	return guarded
}

// tagFaults returns why a tag will not work. Some of the faults may be empty.
func (t *Theme) tagFaults(tag html.Token, inPart bool) (faults []string) {
	if tag.Type != html.StartTagToken && tag.Type != html.SelfClosingTagToken {
		return nil
	}
	const (
		inlineStyle = "the pages' content policy blocks inline styles\nhint: move them to assets/custom.css"
		script      = "the pages' content policy blocks scripts that are inline or from another host\n" +
			`hint: put the script in the theme's folder, and load it with <script src="{{.Root}}NAME.js">`
	)
	attrs := map[string]string{}
	for _, a := range tag.Attr {
		attrs[a.Key] = strings.TrimSpace(a.Val)
		switch link := attrs[a.Key]; {
		case a.Key == "style":
			faults = append(faults, inlineStyle)
		case strings.HasPrefix(a.Key, "on"):
			faults = append(faults, script)
		case inPart && (a.Key == "src" || a.Key == "href") && isRelative(link):
			faults = append(faults, fmt.Sprintf("%s is not found from the pages in folders, such as archive/\nhint: write {{.Root}}%[1]s", link))
		}
	}
	switch kind := strings.ToLower(attrs["type"]); {
	case tag.Data == "style":
		faults = append(faults, inlineStyle)
	case tag.Data == "script" && (kind == "" || kind == "module" || strings.HasSuffix(kind, "script")):
		if attrs["src"] == "" || t.foreignHost(attrs["src"]) != "" {
			faults = append(faults, script)
		}
	case tag.Data == "link" && strings.EqualFold(attrs["rel"], "stylesheet"):
		faults = append(faults, t.assetFault(attrs["href"]))
	}
	return faults
}

func isRelative(link string) bool {
	u, err := url.Parse(link)
	return err == nil && u.Scheme == "" && u.Path != "" && link[0] != '/' && !strings.Contains(link, computed)
}

// foreignHost returns an address's host, or "" if that is the planet's own or cannot be told.
func (t *Theme) foreignHost(link string) string {
	u, err := url.Parse(link)
	if err != nil {
		return ""
	}
	if own, err := url.Parse(t.options.Link); err == nil && strings.EqualFold(own.Host, u.Host) {
		return ""
	}
	return strings.ToLower(u.Host)
}

// assetFault returns why a style sheet or font will not load, or "".
func (t *Theme) assetFault(link string) string {
	host := t.foreignHost(link)
	if host == "" || slices.ContainsFunc(t.options.AssetHosts, func(allowed string) bool {
		ok, _ := path.Match(path.Base(allowed), host)
		return ok
	}) {
		return ""
	}
	return fmt.Sprintf("the pages' content policy blocks style sheets and fonts from %s\nhint: add %[1]s to asset_hosts", host)
}
