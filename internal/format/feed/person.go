package feed

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/sanitize"
)

// authors falls back on the first of those who own or edit the feed.
func (o *Options) authors(r *record) []atomstore.Person {
	if people := o.people(r.authors, r.more, roleAuthor); len(people) > 0 {
		return people
	}
	owners := o.people(r.owners, r.more, roleOwner)
	return owners[:min(len(owners), 1)]
}

// people adds those in extensions to those that the format itself lists.
func (o *Options) people(listed []atomstore.Person, x extensions, which *role) []atomstore.Person {
	people := slices.DeleteFunc(listed, func(p atomstore.Person) bool { return p == atomstore.Person{} })
	previous := 0
	for rank, e := range x.all(which) {
		p := o.personInText(e.Value)
		if len(e.Children) > 0 {
			p = o.person(part(e, "name"), part(e, "email"), part(e, "homepage"))
		}
		switch {
		case p == atomstore.Person{}:
			continue
		case len(people) == 1 && rank != previous && (people[0].Name == "" || people[0].Name == p.Name):
			// RSS wants an address in <author>, so the name often follows in dc:creator.
			q := people[0]
			people[0] = atomstore.Person{Name: cmp.Or(q.Name, p.Name), Email: cmp.Or(q.Email, p.Email), URI: cmp.Or(q.URI, p.URI)}
		default:
			people = append(people, p)
		}
		previous = rank
	}
	return unique(people, func(p atomstore.Person) string { return cmp.Or(p.Name, p.Email, p.URI) })
}

func (o *Options) person(name, email, uri string) atomstore.Person {
	return atomstore.Person{Name: o.name(name, collapse), Email: strings.TrimPrefix(email, "mailto:"), URI: strings.TrimSpace(uri)}
}

func (o *Options) personInText(text string) atomstore.Person {
	p := splitPerson(text)
	p.Name = o.name(p.Name, withoutMarkup)
	return p
}

// name returns a name as plain text, by name_type if that is set, and else in the usual way.
func (o *Options) name(s string, usual func(string) string) string {
	switch kindOf(o.NameType) {
	case kindText:
		return collapse(s)
	case kindHTML, kindXHTML:
		return collapse(sanitize.Text(s))
	}
	return usual(s)
}

// emailAddress does not match a handle such as @jane@example.social.
var emailAddress = regexp.MustCompile(`(?:^|[\s(<\[])(?:mailto:)?([\pL\d_.+%'=-]+@[\pL\d.-]*[\pL\d])(?:\?subject=[^\s)>]*)?(?:$|[\s)>\],])`)

// splitPerson reads "Name", "address", "Name (address)", "address (Name)" and "Name <address>".
func splitPerson(s string) atomstore.Person {
	if !strings.Contains(s, "@") {
		return atomstore.Person{Name: s}
	}
	at := emailAddress.FindStringSubmatchIndex(s)
	if at == nil {
		return atomstore.Person{Name: s}
	}
	name := strings.Trim(s[:at[0]]+" "+s[at[1]:], " \t\n,-")
	for _, pair := range []string{"()", "<>", `""`} {
		if len(name) > 1 && name[0] == pair[0] && name[len(name)-1] == pair[1] {
			name = name[1 : len(name)-1]
		}
	}
	return atomstore.Person{Name: name, Email: s[at[2]:at[3]]}
}
