package agenda

import (
	"slices"
	"strings"
)

// The words of addresses, folded as the function words does. A word that is missing here costs a
// duplicate. One that is also part of towns' names could cost a wrong merge.
var (
	articles    = strings.Fields("the der die das le la l el il het de")
	numberSigns = strings.Fields("no nº nr n num д")

	streetWords = strings.Fields(`street road avenue lane drive way boulevard place square terrace close crescent court parade row
		highway parkway broadway quay walk hill green gardens circle ring markt graben ufer damm
		rue quai chemin impasse route cours via viale corso piazza largo calle avenida plaza paseo carrer rua praca travessa
		ulica ul aleja plac rynek namesti utca улица ул проспект пр площадь`)
	streetEndings = strings.Fields(`strasse str platz weg gasse allee markt damm ufer
		straat laan plein gracht kade singel gatan vagen torget gade vej gata veien katu`)
	// Where these come first they are other words, as in "St Ives".
	streetAbbreviations = map[string]string{
		"st": "street", "rd": "road", "ave": "avenue", "ln": "lane", "dr": "drive", "blvd": "boulevard", "sq": "square",
		"pl": "place", "hwy": "highway", "pkwy": "parkway", "ct": "court",
	}
	otherAbbreviations = map[string]string{
		"av": "avenue", "bd": "boulevard", "avda": "avenida", "n": "north", "s": "south", "e": "east", "w": "west", "ул": "улица",
	}

	venueWords = strings.Fields(`hall church chapel cathedral abbey minster synagogue mosque library museum gallery theatre theater
		cinema centre center school university academy pub inn arms tavern lion hotel cafe restaurant brewery club clubhouse house
		stadium arena park square studio institute pavilion
		dom kino stadthaus rathaus burgerhaus gemeindehaus kulturhaus gasthaus gasthof wirtshaus vereinsheim pfarrheim marktplatz
		mairie salle eglise bibliotheque mediatheque musee maison ayuntamiento biblioteca teatro museo iglesia centro sala chiesa
		igreja stadhuis bibliotheek centrum библиотека музей театр`)
	venueEndings = strings.Fields(`kirche halle saal zentrum schule bibliothek bucherei theater museum fabrik kerk huis huset
		kyrka kirke biblioteket 館 馆 ホール センター 公園`)
	venueLikeTowns = []string{"schwabisch hall", "bad hall", "falls church", "menlo park", "oak park", "college park", "overland park"}
	// optionalKinds may be left off a name: "St Mary's" is "St Mary's Church", but not "St Mary's Hall".
	optionalKinds = strings.Fields("church pub")

	// commonWords make up what every group calls its own premises.
	commonWords = strings.Fields(`the our main small large big great parish village community church chapel hall sanctuary fellowship
		club clubhouse house centre center school pub cafe studio pavilion room office upstairs downstairs
		grosser kleiner evangelische katholische ev kath kirche pfarrkirche dorfkirche saal halle turnhalle sporthalle schule gemeindehaus
		gemeindesaal gemeindezentrum pfarrsaal pfarrheim vereinsheim eglise salle des fetes paroissiale iglesia chiesa igreja sala kerk kyrka kirke`)
	placeholders = strings.Fields("online virtual zoom teams jitsi tba tbc tbd various usual home")
	roomWords    = strings.Fields("room rm hall suite floor studio screen court raum saal halle horsaal salle sala aula zaal")
	notInTowns   = strings.Fields("and of und et bar annex annexe upstairs garden north south east west nord sud ost old new")

	countries = strings.Split("uk,gb,united kingdom,great britain,england,scotland,wales,ireland,us,usa,united states,"+
		"united states of america,canada,australia,new zealand,germany,deutschland,de,austria,osterreich,switzerland,schweiz,suisse,"+
		"france,spain,espana,italy,italia,portugal,brazil,brasil,netherlands,nederland,belgium,belgie,belgique,sweden,sverige,"+
		"denmark,danmark,norway,norge,poland,polska,japan,россия", ",")
)

func endsInAny(word string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

func isStreet(w []string) bool {
	for i, word := range w {
		// In "1010 St Ives" the St comes first too.
		abbreviated := streetAbbreviations[word] != "" && i > 0 && !houseNumber.MatchString(w[i-1])
		if abbreviated || slices.Contains(streetWords, word) || endsInAny(word, streetEndings) || word == "av" || word == "bd" || word == "avda" {
			// Without a number, "Mill Road Library" is no street.
			return slices.ContainsFunc(w, hasDigit) || !isVenueName(w[i+1:])
		}
	}
	return false
}

func spellOut(word string) string {
	if strings.HasSuffix(word, "str") {
		return word + "asse"
	}
	if long := streetAbbreviations[word] + otherAbbreviations[word]; long != "" {
		return long
	}
	return word
}

func isVenueName(w []string) bool {
	return slices.ContainsFunc(w, func(word string) bool { return slices.Contains(venueWords, word) || endsInAny(word, venueEndings) })
}

func isCommon(w []string) bool {
	return !slices.ContainsFunc(w, func(word string) bool { return !slices.Contains(commonWords, word) })
}

func isPlaceholder(w []string) bool { return len(w) > 0 && slices.Contains(placeholders, w[0]) }

func isRoom(w []string) bool {
	return len(w) >= 2 && len(w) <= 3 && slices.Contains(roomWords, w[0]) && (hasDigit(w[1]) || len(w[1]) == 1)
}

func isNoTown(word string) bool {
	return len(word) < 3 || hasDigit(word) || slices.Contains(notInTowns, word)
}
