package theme

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/vesper-planet/vesper/internal/format/charset"
	"github.com/vesper-planet/vesper/internal/format/ini"
)

// Check returns every fault that it can find in the templates, each once. It renders made-up
// pages, since a misspelt field shows only when it is reached.
func (t *Theme) Check() []error {
	var faults []error
	add := func(err error) {
		if err != nil && !slices.ContainsFunc(faults, func(e error) bool { return e.Error() == err.Error() }) {
			faults = append(faults, err)
		}
	}
	// Rendering stops at the first file that does not parse, and would hide the others.
	for _, path := range slices.Concat(t.names(partFile), t.names(pageFile)) {
		_, err := t.parseFile(path, path)
		add(err)
	}
	for _, path := range t.names(pageFile) {
		kinds := pageKinds[path]
		if kinds == nil {
			kinds = pageKinds["index.html"]
		}
		for _, kind := range kinds {
			for _, page := range samplePages(kind) {
				add(t.Render(io.Discard, path, page))
			}
		}
	}
	return faults
}

// Warnings returns what the user has set that can have no effect, or a bad one.
func (t *Theme) Warnings() []string {
	return slices.Concat(t.lookWarnings(), t.markupWarnings(), t.wordWarnings())
}

var (
	// schemeVariable matches the setting of a colour that is either text or its ground.
	schemeVariable = regexp.MustCompile(`(--(?:paper|card|wash|ink|soft|accent|ember))\s*:`)
	knowsSchemes   = regexp.MustCompile(`prefers-color-scheme|light-dark\(|color-scheme\s*:`)
)

func (t *Theme) lookWarnings() (warnings []string) {
	if t.logoErr != nil {
		warnings = append(warnings, fmt.Sprintf("logo: %s is left out: %v", t.options.Logo, t.logoErr))
	}
	if t.options.Dir == "" {
		return warnings
	}
	if t.outdated != nil {
		files := strings.Join(t.outdated, " and ")
		warnings = append(warnings, "the theme's search reads an index that the site no longer has, so the built-in search is used\n"+
			"hint: delete "+files+", and the line search_label from the theme's words")
	}
	for _, label := range t.foreign {
		warnings = append(warnings, label+" is left out: it is in another template language\n"+
			"hint: rewrite it as an .html template, or delete it")
	}
	if t.logo != nil && !t.mentions("logo") {
		warnings = append(warnings, "logo has no effect: no template of the theme shows it\n"+
			`hint: add {{template "logo" .}} before the name in parts/header.html`)
	}
	if t.options.HasMenu && !t.mentions(`"project-menu"`) && slices.Equal(t.mentioning(".Menu"), []string{partsDir + "project-menu.html"}) {
		warnings = append(warnings, "menu has no effect: no template of the theme shows it\n"+
			`hint: add {{template "project-menu" .}} at the top of parts/header.html`)
	}
	if len(t.files[partsDir+"banner.html"].data) > 0 && !t.mentions(`"banner"`) {
		warnings = append(warnings, "parts/banner.html has no effect: no template of the theme shows it\n"+
			`hint: add {{template "banner" .}} at the top of parts/header.html`)
	}
	if t.options.Accent != nil && !t.mentions("accent") {
		warnings = append(warnings, "accent_color has no effect: no template of the theme links to its style sheet\n"+
			`hint: add <link rel="stylesheet" href="{{.Root}}`+accentSheet+`"> after the others in parts/layout.html`)
	}
	if custom := t.files["assets/custom.css"]; !knowsSchemes.Match(custom.data) {
		if m := schemeVariable.FindSubmatch(custom.data); m != nil {
			warnings = append(warnings, fmt.Sprintf("%s: %s is the same in light and dark, and may be unreadable in one of them\n"+
				"hint: set it again inside @media (prefers-color-scheme: dark), or use the option accent_color", custom.label, m[1]))
		}
	}
	return warnings
}

// mentions reports whether a template has a word, other than the part that the word names and the
// preview, which shows nothing on the page.
func (t *Theme) mentions(word string) bool {
	return slices.ContainsFunc(t.mentioning(word), func(path string) bool {
		return path != partsDir+strings.Trim(word, `"`)+".html" && path != partsDir+"preview.html"
	})
}

// mentioning returns the templates that have a word.
func (t *Theme) mentioning(word string) []string {
	return slices.DeleteFunc(slices.Concat(t.names(partFile), t.names(pageFile)), func(path string) bool {
		return !strings.Contains(charset.Text(t.files[path].data), word)
	})
}

// wordWarnings returns the keys and placeholders in the user's words that can have no effect.
func (t *Theme) wordWarnings() []string {
	var warnings []string
	for _, l := range t.wordLayers[1:] {
		named := map[string]bool{}
		for _, name := range slices.Sorted(maps.Keys(l)) {
			builtIn := t.wordLayers[0].texts(wordsName)
			for _, v := range l[name]() {
				english, known := builtIn[v.Key]
				if !known && !t.uses(v.Key) && !httpReason.MatchString(v.Key) && !named[v.Key] {
					named[v.Key] = true
					hint := cmp.Or(l.inSeveralFiles(v.Key), nearestKey(v.Key, builtIn))
					warnings = append(warnings, fmt.Sprintf("%s: unknown key %s, which no template uses%s", v.Pos, v.Key, hint))
				}
				if quotedOrCommented.MatchString(v.Text()) {
					warnings = append(warnings, fmt.Sprintf("%s: %s: quotes and # are part of the text, and will show\n"+
						"hint: write the text without quotes, and start a comment with ;", v.Pos, v.Key))
				}
				placeholders := placeholder.FindAllString(v.Text(), -1)
				if !strings.HasSuffix(v.Key, formatSuffix) {
					placeholders = append(placeholders, printfVerb.FindAllString(v.Text(), -1)...)
				}
				for _, found := range placeholders {
					if known && !strings.Contains(english, found) || !numbered.MatchString(found) {
						warnings = append(warnings, fmt.Sprintf("%s: %s: unknown placeholder %s, which will show as it is", v.Pos, v.Key, found))
					}
				}
			}
		}
	}
	return warnings
}

var (
	numbered = regexp.MustCompile(`^\{[1-9]\d*\}$`)
	// quotedOrCommented matches what other formats would take for a string or a comment.
	quotedOrCommented = regexp.MustCompile(`^"[^"]*"$|\s#\s`)
	placeholder       = regexp.MustCompile(`\{[^{}]*\}`)
	// printfVerb matches the placeholders that translators know from gettext.
	printfVerb = regexp.MustCompile(`%(\d\$|\(\w+\))?[sd]\b`)
)

// uses reports whether a template names a key, or the part of it from which it could be put together.
func (t *Theme) uses(key string) bool {
	names := []string{key, strings.TrimSuffix(key, formatSuffix), key[:strings.LastIndexByte(key, '_')+1]}
	for _, path := range slices.Concat(t.names(partFile), t.names(pageFile)) {
		text := strings.ReplaceAll(strings.ToLower(charset.Text(t.files[path].data)), "`", `"`)
		if slices.ContainsFunc(names, func(name string) bool { return name != "" && strings.Contains(text, ` "`+name+`"`) }) {
			return true
		}
	}
	return false
}

// inSeveralFiles returns a hint if a key is in more than one file, as in a copy of an earlier version's theme.
func (l wordLayer) inSeveralFiles(key string) string {
	files := 0
	for _, values := range l {
		if slices.ContainsFunc(values(), func(v ini.Value) bool { return v.Key == key }) {
			files++
		}
	}
	if files < 2 {
		return ""
	}
	return fmt.Sprintf("\nhint: %d files of words have it; delete those that you have not changed, and the built-in ones are used", files)
}

// nearestKey returns a hint if a key is a slip or two from one that is known.
func nearestKey(key string, known map[string]string) string {
	hint, least := "", 3
	for _, name := range slices.Sorted(maps.Keys(known)) {
		if distance := levenshtein.ComputeDistance(key, name); distance < least {
			hint, least = "\nhint: did you mean "+name+"?", distance
		}
	}
	return hint
}
