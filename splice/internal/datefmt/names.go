package datefmt

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/goodsign/monday"
)

type monthNames struct{ long, short [12]string }

// names are a language's words for dates.
type names struct {
	locale           monday.Locale
	days, shortDays  [7]string
	months, genitive monthNames
	periods          [2]string
}

// homes gives the locale to use for a language in a region that has no names of its own, where that
// is not the language's first in monday's list.
var homes = map[string]monday.Locale{
	"fr": monday.LocaleFrFR, // monday gives some French regions the days' names for their months
	"nl": monday.LocaleNlNL,
	"no": monday.LocaleNbNO,
}

// genitives are the months' forms beside a day, for the languages in which monday lacks them.
var genitives = map[monday.Locale]string{
	monday.LocaleCsCZ: "ledna února března dubna května června července srpna září října listopadu prosince",
	monday.LocaleSkSK: "januára februára marca apríla mája júna júla augusta septembra októbra novembra decembra",
	monday.LocaleHrHR: "siječnja veljače ožujka travnja svibnja lipnja srpnja kolovoza rujna listopada studenoga prosinca",
}

var known sync.Map // monday.Locale to *names

// namesOf returns the names of the first locale that has any, or else English ones.
func namesOf(locales []string) *names {
	locale := choose(locales)
	n, ok := known.Load(locale)
	if !ok {
		n, _ = known.LoadOrStore(locale, lookUp(locale))
	}
	return n.(*names)
}

func choose(locales []string) monday.Locale {
	all := monday.ListLocales()
	for _, tag := range tags(locales) {
		base, _ := tag.Base()
		region, _ := tag.Region()
		if home, ok := homes[base.String()]; ok {
			return home
		}
		if exact := monday.Locale(base.String() + "_" + region.String()); slices.Contains(all, exact) {
			return exact
		}
		for _, locale := range all {
			if strings.HasPrefix(string(locale), base.String()+"_") {
				return locale
			}
		}
	}
	return monday.LocaleEnUS
}

// lookUp asks monday for each name once, as it takes many microseconds for every date.
func lookUp(locale monday.Locale) *names {
	n := &names{locale: locale}
	for i := range 7 {
		day := time.Date(2023, time.January, 1+i, 0, 0, 0, 0, time.UTC) // the first is a Sunday
		n.days[i], n.shortDays[i] = monday.Format(day, "Monday", locale), monday.Format(day, "Mon", locale)
	}
	for i := range 12 {
		day := time.Date(2023, time.Month(1+i), 1, 0, 0, 0, 0, time.UTC)
		n.months.long[i], n.months.short[i] = monday.Format(day, "January", locale), monday.Format(day, "Jan", locale)
		n.genitive.long[i] = strings.TrimPrefix(monday.Format(day, "2 January", locale), "1 ")
		n.genitive.short[i] = strings.TrimPrefix(monday.Format(day, "2 Jan", locale), "1 ")
	}
	copy(n.genitive.long[:], strings.Fields(genitives[locale]))
	for i := range 2 {
		n.periods[i] = monday.Format(time.Date(2023, time.January, 1, 12*i, 0, 0, 0, time.UTC), "PM", locale)
	}
	return n
}

// numericDate turns one of monday's layouts of digits into a format.
var numericDate = strings.NewReplacer("2006", "%Y", "06", "%y", "01", "%m", "02", "%d", "1", "%-m", "2", "%-d")

// shorthand returns the format that a letter stands for.
func (n *names) shorthand(letter byte) (string, bool) {
	if n.locale != monday.LocaleEnUS {
		if layout := monday.ShortFormatsByLocale[n.locale]; letter == 'x' && layout != "" {
			return numericDate.Replace(layout), true
		}
		if letter == 'c' {
			return "%a %d %b %Y %H:%M:%S", true
		}
	}
	long, ok := shorthands[letter]
	return long, ok
}
