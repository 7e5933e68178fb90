package config

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/selection/edition"
)

// editionOptions are the keys of an [edition:NAME] section.
var editionOptions = map[string]setter[edition.Edition]{
	"name":               set(displayName, func(e *edition.Edition) *string { return &e.Title }),
	"description":        set(displayName, func(e *edition.Edition) *string { return &e.Description }),
	"locale":             set(locales, func(e *edition.Edition) *[]string { return &e.Locales }),
	"languages":          set(languages, func(e *edition.Edition) *[]string { return &e.Languages }),
	"categories":         set(tags, func(e *edition.Edition) *[]string { return &e.Categories }),
	"exclude_categories": set(tags, func(e *edition.Edition) *[]string { return &e.ExcludeCategories }),
}

var editionSection = regexp.MustCompile(`(?i)^\s*edition\s*:\s*(.*?)\s*$`)

func isEdition(section string) bool {
	return editionSection.MatchString(section)
}

// editions reads the editions' sections. They take nothing from [DEFAULT], whose keys are for sources.
func (l *loader) editions(sources []Source) []edition.Edition {
	var all []edition.Edition
	for _, s := range l.doc.others {
		if !isEdition(s.address) {
			continue
		}
		e := edition.Edition{Name: editionSection.FindStringSubmatch(s.address)[1]}
		if err := edition.CheckName(e.Name); err != nil {
			l.fail(s.pos, "choose another; name = in its section can be any text", "[%s]: %v", s.address, err)
		} else if hasEdition(all, e.Name) {
			l.fail(s.pos, "spell both alike to make them one", "[%s]: there is another edition of that name", s.address)
		}
		for _, v := range s.values {
			l.checkContinuation(v)
			if apply := editionOptions[v.Key]; apply != nil {
				apply(l, &e, l.interpolate(l.doc, s, v))
			} else {
				l.warn(v.Pos, "an edition has name, description, locale, languages, categories and exclude_categories",
					"%s is ignored in an edition", v.Key)
			}
		}
		named := slices.ContainsFunc(sources, func(source Source) bool { return source.Kind.IsList() || slices.ContainsFunc(source.Editions, e.Is) })
		if !named && !e.Is(edition.Main) && len(e.Languages)+len(e.Categories)+len(e.ExcludeCategories) == 0 {
			l.warn(s.pos, "give it languages or categories, or give sources editions = "+e.Name, "[%s] selects every post", s.address)
		}
		all = append(all, e)
	}
	l.checkEditionNames(all)
	return all
}

func hasEdition(all []edition.Edition, name string) bool {
	return slices.ContainsFunc(all, func(e edition.Edition) bool { return e.Is(name) })
}

// checkEditionNames warns of a source that names an edition that has no section.
func (l *loader) checkEditionNames(all []edition.Edition) {
	for _, s := range append([]*section{&l.doc.defaults}, l.doc.others...) {
		v, ok := s.get("editions")
		if !ok || isEdition(s.address) {
			continue
		}
		names, _ := editionNames(l, l.interpolate(l.doc, s, v))
		for _, name := range names {
			if !hasEdition(all, name) {
				l.warn(v.Pos, "add a section [edition:"+name+"]", "editions: there is no edition %s", name)
			}
		}
	}
}

func editionNames(_ *loader, v value) ([]string, error) {
	return commaOrSpaceFields(unquote(v.text)), nil
}

var languageForm = regexp.MustCompile(`^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*$`)

// languageTag reads a language tag, or a locale such as de_AT.UTF-8.
func languageTag(text string) (tag string, ok bool) {
	text, _, _ = strings.Cut(unquote(text), ".")
	tag = strings.ReplaceAll(text, "_", "-")
	return tag, languageForm.MatchString(tag)
}

func languages(_ *loader, v value) ([]string, error) {
	var all []string
	for _, word := range commaOrSpaceFields(unquote(v.text)) {
		tag, ok := languageTag(word)
		if !ok {
			return nil, errors.New("expected language codes, such as de or pt-BR")
		}
		all = append(all, tag)
	}
	return all, nil
}

// sourceLanguage only warns of another value, since older configs use the key for their templates.
func sourceLanguage(l *loader, v value) (string, error) {
	tag, ok := languageTag(v.text)
	if ok {
		return tag, nil
	}
	if v.text != "" {
		l.ignored(v.Pos, "write a code such as de or pt-BR", "language is not a language code, so it only reaches the templates")
	}
	return "", nil
}
