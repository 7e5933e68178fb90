package datefmt

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"
)

// From the Unicode CLDR's week data. Every other region starts on Monday.
var (
	sundayRegions = strings.Fields(`AG AS BD BR BS BT BW BZ CA CO DM DO ET GT GU HK HN ID IL IN JM JP KE
		KH KR LA MH MM MO MT MX MZ NI NP PA PE PH PK PR PT PY SA SG SV TH TT TW UM US VE VI WS YE ZA ZW`)
	saturdayRegions = strings.Fields("AF BH DJ DZ EG IQ IR JO KW LY OM QA SD SY")
)

var rightToLeft = strings.Fields("Adlm Arab Hebr Nkoo Rohg Syrc Thaa")

// tags reads the locales that name a language. C and POSIX name none.
func tags(locales []string) []language.Tag {
	var found []language.Tag
	for _, locale := range locales {
		if i := strings.IndexAny(locale, ".@"); i >= 0 {
			locale = locale[:i]
		}
		tag, err := language.Parse(strings.TrimSpace(locale))
		if _, sure := tag.Base(); err == nil && sure == language.Exact {
			found = append(found, tag)
		}
	}
	return found
}

// Language returns the first locale's language tag, and its direction: ltr or rtl.
// With no locale it is English.
func Language(locales []string) (tag, dir string) {
	found := tags(locales)
	if len(found) == 0 {
		return "en", "ltr"
	}
	if script, _ := found[0].Script(); slices.Contains(rightToLeft, script.String()) {
		return found[0].String(), "rtl"
	}
	return found[0].String(), "ltr"
}

// FirstWeekday returns the day on which the first locale's week starts. With no locale it is Monday.
func FirstWeekday(locales []string) time.Weekday {
	found := tags(locales)
	if len(found) == 0 {
		return time.Monday
	}
	switch region, _ := found[0].Region(); {
	case slices.Contains(sundayRegions, region.String()):
		return time.Sunday
	case slices.Contains(saturdayRegions, region.String()):
		return time.Saturday
	}
	return time.Monday
}
