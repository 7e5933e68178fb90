package feed

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/sanitize"
)

func (r *reader) authors(fs fields) []atomstore.Person {
	if people := r.people(fs, roleAuthor); len(people) > 0 {
		return people
	}
	owners := r.people(fs, roleOwner)
	return owners[:min(len(owners), 1)]
}

func (r *reader) people(fs fields, which role) []atomstore.Person {
	var people []atomstore.Person
	var previous field
	for f := range fs.all(which) {
		p := r.person(f)
		switch {
		case p == atomstore.Person{}:
			continue
		case len(people) == 1 && f.rank != previous.rank && (people[0].Name == "" || people[0].Name == p.Name):
			// RSS wants an address in <author>, so the name often follows in dc:creator.
			q := people[0]
			people[0] = atomstore.Person{Name: cmp.Or(q.Name, p.Name), Email: cmp.Or(q.Email, p.Email), URI: cmp.Or(q.URI, p.URI)}
		default:
			people = append(people, p)
		}
		previous = f
	}
	return unique(people, func(p atomstore.Person) string { return cmp.Or(p.Name, p.Email, p.URI) })
}

func (r *reader) person(f field) atomstore.Person {
	n := f.Node
	if described := child(n, "Person", "Agent"); described != nil { // RSS 1.0 nests FOAF
		n = described
	}
	name, email, uri := child(n, "name"), child(n, "email"), child(n, "uri", "url", "homepage")
	if name == nil && email == nil && uri == nil {
		p := splitPerson(f.Text())
		p.Name = r.name(p.Name, plain)
		return p
	}
	p := atomstore.Person{
		Name:  r.name(name.Text(), collapse),
		Email: strings.TrimPrefix(trimmed(email), "mailto:"),
	}
	if uri != nil {
		p.URI = f.scope.enter(uri).resolve(uri.Text())
	}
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
