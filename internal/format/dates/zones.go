package dates

import (
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // containers and Windows have no zone files
)

// abbreviations lists zones by minutes east of UTC. One with several meanings has that which
// feeds mean most often: CST is American, IST Indian and BST British. Military letters other
// than Z are left out, as RFC 2822 advises, because RFC 822 had their signs reversed.
var abbreviations = map[int]string{
	-660: "SST NUT",
	-600: "HST HAST CKT TAHT",
	-540: "AKST HDT HADT YST",
	-480: "PST AKDT YDT",
	-420: "MST PDT",
	-360: "CST MDT GALT",
	-300: "EST CDT COT PET ECT ACT",
	-240: "AST EDT BOT CLT VET GYT PYT AMT",
	-210: "NST",
	-180: "ADT ART BRT CLST UYT PYST SRT GFT FKST WGT",
	-150: "NDT",
	-120: "BRST UYST FNT WGST",
	-60:  "AZOT CVT",
	0:    "Z UT UTC GMT UCT WET WEZ AZOST ZULU",
	60:   "CET MET MEZ BST WAT WEST WEDT",
	120:  "CEST CEDT MEST MESZ METDST EET OEZ SAST CAT WAST",
	180:  "EEST EEDT OESZ MSK МСК EAT IDT TRT FET",
	210:  "IRST",
	240:  "MSD GST AZT GET MUT RET SAMT SCT",
	270:  "AFT IRDT",
	300:  "PKT YEKT UZT TJT TMT MVT",
	330:  "IST SLST",
	345:  "NPT",
	360:  "BDT BTT OMST ALMT KGT",
	390:  "MMT",
	420:  "ICT WIB KRAT NOVT",
	480:  "HKT SGT MYT PHT PHST AWST WST WITA IRKT ULAT BNT",
	540:  "JST KST WIT YAKT AWDT TLT",
	570:  "ACST",
	600:  "AEST VLAT PGT CHST",
	630:  "ACDT LHST",
	660:  "AEDT MAGT NCT SBT VUT LHDT",
	720:  "NZST FJT PETT ANAT",
	765:  "CHAST",
	780:  "NZDT TOT FJST",
	825:  "CHADT",
	840:  "LINT",
}

var offsets = sync.OnceValue(func() map[string]int {
	table := map[string]int{}
	for minutes, names := range abbreviations {
		for name := range strings.FieldsSeq(names) {
			table[name] = minutes * 60
		}
	}
	return table
})

// seasonal holds the abbreviations that stand for both summer and winter time.
var seasonal = map[string]string{
	"AT": "America/Halifax", "ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver",
	"PT": "America/Los_Angeles", "AKT": "America/Anchorage", "AET": "Australia/Sydney", "NZT": "Pacific/Auckland",
}

// spelledOut holds the full names whose initials are another zone's.
var spelledOut = map[string]string{"China": "HKT", "Singapore": "SGT", "Moscow": "MSK", "Coordinated": "UTC"}

// areas are the first parts of IANA names.
var areas = map[string]bool{
	"Africa": true, "America": true, "Antarctica": true, "Arctic": true, "Asia": true, "Atlantic": true, "Australia": true,
	"Brazil": true, "Canada": true, "Etc": true, "Europe": true, "Indian": true, "Pacific": true, "US": true,
}

// zoneAt recognizes the name of a zone, and counts its tokens.
func zoneAt(c cursor) (zone, int) {
	name, used := c[0].text, 1
	if strings.Contains(name, "/") {
		return place(name, used)
	}
	if short, n := initials(c); n > 0 {
		name, used = short, n
	}
	if where, ok := seasonal[name]; ok && c.at(used).kind != number { // not "AT 10:30"
		return place(where, used)
	}
	if offset, ok := offsets()[strings.ToUpper(name)]; ok {
		return zone{known: true, offset: offset}, used
	}
	return zone{}, 0
}

// initials abbreviates a name such as Pacific Standard Time.
func initials(c cursor) (string, int) {
	for n := 1; n < 4 && c.at(n).kind == word; n++ {
		if c[n].text != "Time" {
			continue
		}
		if name, ok := spelledOut[c[0].text]; ok {
			return name, n + 1
		}
		var name []byte
		for _, t := range c[:n+1] {
			name = append(name, t.text[0])
		}
		return string(name), n + 1
	}
	return "", 0
}

var places sync.Map // IANA name to *time.Location; only real ones, so it stays small

func place(name string, used int) (zone, int) {
	cached, ok := places.Load(name)
	if !ok {
		if strings.Contains(name, ".") || strings.Contains(name, "//") {
			return zone{}, 0
		}
		name = strings.Clone(name) // or the key would keep its whole feed in memory
		location, err := time.LoadLocation(name)
		if err != nil {
			return zone{}, 0
		}
		cached, _ = places.LoadOrStore(name, location)
	}
	return zone{known: true, place: cached.(*time.Location)}, used
}
