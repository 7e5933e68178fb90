package config

import (
	"cmp"
	"time"
)

func (l *loader) planet(firstFile string) Planet {
	doc := l.doc
	p := Planet{Timezone: time.UTC, Options: map[string]string{}}
	for key, o := range options {
		if o.fallback != "" {
			o.planet.apply(l, &p, literal(key, "", Pos{}))
		}
	}
	for _, s := range []*section{&doc.defaults, &doc.planet} {
		for _, v := range s.values {
			l.checkKey(v, s)
			if s == &doc.defaults && (doc.planet.has(v.Key) || v.refers && options[v.Key].planet == nil) {
				continue // such a reference may make sense only in a source
			}
			if options[v.Key].ignored != "" {
				continue // log_format refers to Python's names, not to options
			}
			v = l.interpolate(doc, &doc.planet, v)
			options[v.Key].planet.apply(l, &p, v)
			expose(p.Options, v)
		}
	}
	p.DateFormatSet = p.Options["date_format"] != ""
	p.NewDateFormatSet = p.Options["new_date_format"] != ""

	// What was taken down is not for templates to show.
	delete(p.Options, "hide")
	for _, v := range doc.hide {
		for _, line := range l.interpolate(doc, &doc.planet, v).Lines {
			p.Hide = append(p.Hide, hiddenItems(line.Text)...)
		}
	}
	p.Hide = unique(p.Hide)

	l.checkPlanet(&p, firstFile)
	return p
}

func (l *loader) checkPlanet(p *Planet, firstFile string) {
	if p.Name == "" {
		pos, hint := l.doc.planet.pos, "add a line such as name = My Planet below [Planet]"
		if pos.Line == 0 {
			pos, hint = Pos{File: cmp.Or(pos.File, firstFile), Line: 1}, "start the file with [Planet], then name = My Planet"
		}
		l.fail(pos, hint, "the planet has no name")
	}
	if p.Link != "" && !isWebAddress(p.Link) {
		l.warn(l.planetValue(l.doc, "link").Pos, "start it with https://", "link is not a full address, which the planet's feeds need")
	}
	for _, need := range []struct {
		key, other string
		unmet      bool
	}{
		{"xmpp_publish_service", "xmpp_jid", p.XMPPPublishService != "" && p.XMPPJID == ""},
		{"pubsubhubbub_hub", "link", p.PubSubHubbubHub != "" && p.Link == ""},
	} {
		if need.unmet {
			l.warn(l.planetValue(l.doc, need.key).Pos, "", "%s cannot work without %s", need.key, need.other)
		}
	}
}
