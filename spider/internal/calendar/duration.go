package calendar

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

const number = `(\d{1,10}(?:\.\d+)?)`

var (
	durationPattern = regexp.MustCompile(`^(?:` + number + `W)?(?:` + number + `D)?(?:` + number + `H)?(?:` + number + `(?:M|$))?(?:` + number + `S)?$`)
	clockPattern    = regexp.MustCompile(`^(\d+):(\d\d)(?::(\d\d))?$`)
	// The units say it all, so a P or T that is missing or misplaced does no harm.
	durationSlips = strings.NewReplacer("P0Y0M", "", "P", "", "T", "", " ", "", "+", "", "-", "", ",", ".", ";", "", `"`, "")
	unitWord      = regexp.MustCompile(`(W)EEKS?|(D)AYS?|(H)(?:OU)?RS?|(M)IN(?:UTE)?S?|(S)EC(?:OND)?S?|([HM])00$`)
)

// parseDuration also reads the likes of PT1D, P90M, PT1.5H, 1H30, "2 hours" and 01:30:00.
func parseDuration(text string) (d atomstore.Duration, negative bool, err error) {
	const maxDays = 36600 // the store's limit
	upper := strings.ToUpper(text)
	units := clockPattern.ReplaceAllString(durationSlips.Replace(unitWord.ReplaceAllString(upper, "$1$2$3$4$5$6")), "${1}H${2}M0${3}S")
	m := durationPattern.FindStringSubmatch(units)
	n := func(i int) float64 {
		v, _ := strconv.ParseFloat(m[i], 64)
		return v
	}
	// A bare number has no unit. Without T or H before it, and unless it is MIN, a small number of M may be months.
	if m == nil || n(4) > 0 && !strings.Contains(units, "H") && (!strings.Contains(units, "M") || n(4) <= 12 && !strings.ContainsAny(upper, "TI")) {
		return d, false, fmt.Errorf("%.40q is not a duration", text)
	}
	days, seconds := 7*n(1)+n(2), (n(3)*60+n(4))*60+n(5)
	if days+seconds/day.Seconds() >= maxDays {
		return d, false, fmt.Errorf("the duration %.40q is over a hundred years", text)
	}
	d.Days = int(days)
	d.Time = time.Duration(seconds+(days-float64(d.Days))*day.Seconds()) * time.Second
	return d, strings.Contains(text, "-"), nil
}
