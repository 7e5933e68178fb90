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
	variants    = map[string]string{"saint": "st", "center": "centre", "theater": "theatre", "nw": "northwest", "ne": "northeast", "sw": "southwest", "se": "southeast"}
	// lobbies end the addresses at which everyone's meetings are joined.
	lobbies = strings.Fields("/join /j /meet /meeting /online /live")
	// particles and months are what stands before a number in a street's name, as in "Avenue du 8 Mai 1945".
	particles = strings.Fields("de du des del der do da the state county national")
	months    = strings.Fields("janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre maggio aprile giugno")

	streetWords = strings.Fields(`street road avenue lane drive way boulevard place square terrace close crescent court parade row
		highway parkway broadway quay walk hill green gardens circle yard mews ring markt graben ufer damm
		rue quai chemin impasse allee strasse platz route cours via viale corso piazza largo calle carrera avenida plaza paseo carrer rua praca travessa
		ulica ul aleja plac rynek namesti utca улица ул проспект пр площадь`)
	streetEndings = strings.Fields(`strasse str platz weg gasse allee markt damm ufer
		straat laan plein gracht kade singel schans gatan vagen torget gade vej gata veien katu`)
	// Where these come first they are other words, as in "St Ives".
	streetAbbreviations = map[string]string{
		"st": "street", "rd": "road", "ave": "avenue", "ln": "lane", "dr": "drive", "blvd": "boulevard", "sq": "square",
		"pl": "place", "hwy": "highway", "pkwy": "parkway", "ct": "court",
	}
	otherAbbreviations = map[string]string{
		"av": "avenue", "bd": "boulevard", "avda": "avenida", "n": "north", "s": "south", "e": "east", "w": "west", "ул": "улица",
	}

	venueWords = strings.Fields(`hall church chapel cathedral abbey minster synagogue mosque library museum gallery theatre
		cinema centre school university academy pub inn arms tavern lion hotel cafe restaurant brewery club clubhouse house
		stadium arena park square studio institute pavilion
		dom kino stadthaus rathaus burgerhaus gemeindehaus kulturhaus gasthaus gasthof wirtshaus vereinsheim pfarrheim marktplatz
		mairie salle eglise bibliotheque mediatheque musee maison ayuntamiento biblioteca teatro museo iglesia centro sala chiesa
		igreja stadhuis bibliotheek centrum библиотека музей театр`)
	venueEndings = strings.Fields(`kirche halle saal zentrum schule bibliothek bucherei theater museum fabrik kerk huis huset
		kyrka kirke biblioteket 館 馆 ホール センター 公園`)
	venueLikeTowns = []string{
		"schwabisch hall", "bad hall", "falls church", "menlo park", "oak park", "college park", "overland park", "state college",
		"hague", "bronx", "netherlands", "fens", "cotswolds", "wirral", "nijkerk", "heemskerk", "sala consilina",
	}
	// townPrefixes name a venue at the end of a name, but a town at its start, as in "Church Stretton".
	townPrefixes = strings.Fields("church chapel hall abbey minster university park centre")
	// optionalKinds may be left off a name: "St Mary's" is "St Mary's Church", but not "St Mary's Hall".
	optionalKinds = strings.Fields("church pub inn")

	// commonWords make up what every group calls its own premises, and every town its middle.
	commonWords = strings.Fields(`the our main small large big great old new upper lower lady side parish church chapel hall sanctuary fellowship
		club clubhouse house centre school high junior sports youth scout gym pub bar cafe restaurant hotel studio pavilion room office
		conference meeting upstairs downstairs vicarage rectory park green garden square usual place venue baptist catholic reformed
		grosser kleiner evangelische evangelisches katholische katholisches ev kath kirche pfarrkirche saal halle turnhalle sporthalle schule
		gemeindehaus gemeindesaal gemeindezentrum pfarrsaal pfarrheim vereinsheim jugendzentrum zentrum centrum centro
		eglise salle des paroissiale iglesia parroquial chiesa parrocchiale igreja paroquial sala kerk kyrka kirke`)
	// townWords make up the names of what most towns have one of.
	townWords = strings.Fields(`village community memorial leisure primary methodist library public museum
		grundschule mehrzweckhalle dorfkirche bucherei bibliothek fetes polyvalente bibliotheque biblioteca municipal municipale`)
	// middles are districts, though they sound like venues.
	middles = []string{"town centre", "city centre", "centre ville", "centro storico", "centro historico", "centro ciudad"}

	placeholders = strings.Fields("online virtual zoom teams jitsi tba tbc tbd various usual home my your private member members someones")
	roomWords    = strings.Fields("room rm unit apt flat hall suite floor studio screen court raum saal halle horsaal salle sala aula zaal")
	notInTowns   = strings.Fields("and of und et bar annex annexe upstairs garden north south east west northwest northeast southwest southeast nord sud ost old new campus branch")

	// regions are those that addresses name in place of a town or after it. So is any "shire", and any two letters.
	regions = strings.Split("alabama,alaska,arizona,arkansas,california,colorado,connecticut,delaware,florida,georgia,hawaii,idaho,illinois,"+
		"indiana,iowa,kansas,kentucky,louisiana,maine,maryland,massachusetts,michigan,minnesota,mississippi,missouri,montana,nebraska,nevada,"+
		"new jersey,new mexico,north carolina,north dakota,ohio,oklahoma,oregon,pennsylvania,rhode island,south carolina,south dakota,"+
		"tennessee,texas,utah,vermont,virginia,west virginia,wisconsin,wyoming,ontario,alberta,british columbia,nsw,vic,qld,tas,act,"+
		"new south wales,queensland,kent,essex,surrey,sussex,east sussex,west sussex,norfolk,suffolk,devon,dorset,somerset,cornwall,cumbria,"+
		"baden wurttemberg,bayern,hessen,niedersachsen,nordrhein westfalen,rheinland pfalz,sachsen,thuringen,schleswig holstein,tirol", ",")
	// Each of the countries is listed under all its names.
	countries = []string{
		"uk,gb,united kingdom,great britain,england,scotland,wales", "ireland", "us,usa,united states,united states of america", "canada",
		"australia", "new zealand", "de,germany,deutschland", "at,austria,osterreich", "ch,switzerland,schweiz,suisse", "france", "spain,espana",
		"italy,italia", "portugal", "brazil,brasil", "netherlands,nederland", "belgium,belgie,belgique", "sweden,sverige", "denmark,danmark",
		"norway,norge", "finland,suomi", "poland,polska", "japan", "india", "mexico", "russia,россия",
	}
)

func countryOf(text string) string {
	for _, names := range countries {
		if strings.Contains(","+names+",", ","+text+",") {
			return names
		}
	}
	return ""
}

func isRegion(text string) bool {
	return len(text) == 2 && !hasDigit(text) || strings.HasSuffix(text, "shire") || slices.Contains(regions, text)
}

func isRegionOrCountry(w []string) bool {
	text := strings.Join(w, " ")
	return countryOf(text) != "" || slices.Contains(regions, text) || len(w) == 1 && isRegion(text)
}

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

// isBareStreet reports whether words say no more than "Highway" or "Avenue du".
func isBareStreet(w []string) bool { return allAmong(w, streetWords, particles) }

// isNumbered reports whether words look like a street that no word gives away, as "Grüner Hof 7" does.
func isNumbered(w []string) bool {
	short := func(word string) bool { return len(word) < 4 && strings.Trim(word, "0123456789") == "" }
	return len(w) > 2 && short(w[0]) != short(w[len(w)-1]) && !isVenueName(w)
}

// isHouseNumber tells one from a postcode, which has four digits in Austria, Denmark and Switzerland.
func isHouseNumber(word, street string) bool {
	digits := len(strings.TrimRight(word, "abcdefghijklmnopqrstuvwxyz"))
	return houseNumber.MatchString(word) && (digits < 4 || digits == 4 && !endsInAny(street, streetEndings))
}

// isPostal reports whether words end in a region and a postcode, as "Albion Park NSW 2527" does.
func isPostal(w []string) bool { return len(w) > 2 && hasDigit(w[len(w)-1]) && isRegion(w[len(w)-2]) }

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

func allAmong(w []string, lists ...[]string) bool {
	return !slices.ContainsFunc(w, func(word string) bool {
		return !slices.ContainsFunc(lists, func(list []string) bool { return slices.Contains(list, word) })
	})
}

func isCommon(w []string) bool { return allAmong(w, commonWords, townWords) }

func isOnePerTown(w []string) bool { return !allAmong(w, commonWords) }

func isPlaceholder(w []string) bool {
	return len(w) > 0 && slices.Contains(placeholders, w[0]) || slices.Contains(middles, strings.Join(w, " "))
}

func isRoom(w []string) bool {
	return len(w) >= 2 && len(w) <= 3 && slices.Contains(roomWords, w[0]) && (hasDigit(w[1]) || len(w[1]) == 1)
}

func isNoTown(word string) bool {
	return len(word) < 3 || hasDigit(word) || slices.Contains(notInTowns, word)
}
