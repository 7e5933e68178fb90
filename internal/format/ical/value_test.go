package ical

import "testing"

func TestParseTimeForgivesSlips(t *testing.T) {
	for value, want := range map[string]string{
		"20250620T190000": "20250620T190000", "2025-06-20 19:00": "20250620T190000", "20250620190000": "20250620T190000",
		"20250620T19": "20250620T190000", "20250620T19:00:00": "20250620T190000", "2025/06/20 9:30": "20250620T093000",
		"20250620T93000": "20250620T093000", "20250620T240000": "20250621T000000", "20250630T235960Z": "20250701T000000Z",
		"2025-06-20T19:00:00.000z": "20250620T190000Z", "20250620T190000ZZ": "20250620T190000Z",
		"20250620T190000+0200": "20250620T170000Z", "2025-06-20T19:00-03:30": "20250620T223000Z",
		"2025-06-20": "20250620", "20250620T": "20250620", "20250620Z": "20250620",

		"20250631": "", "20250620T250000": "", "20250620T196000": "", "20.06.2025": "", "00000000": "", "soon": "",
	} {
		got := ""
		switch at, err := ParseTime(value); {
		case err != nil:
		case at.Date:
			got = at.Wall.Format(dateLayout)
		case at.Zone == "UTC":
			got = at.Wall.Format(utcLayout)
		default:
			got = at.Wall.Format(wallLayout)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", value, got, want)
		}
	}
}

func TestCleanRuleForgivesSlips(t *testing.T) {
	for rule, want := range map[string]string{
		"FREQ=WEEKLY,BYDAY=Mon,Thursday,COUNT=4": "FREQ=WEEKLY;BYDAY=MO,TH;COUNT=4",
		"FREQ=MONTHLY;BYMONTHDAY=1;INTERVAL=0":   "FREQ=MONTHLY;BYMONTHDAY=1",
		"FREQ=YEARLY,BYMONTH=5;UNTIL=00000000":   "FREQ=YEARLY;BYMONTH=5",
		"FREQ=NONE;INTERVAL=1":                   "",
		"null":                                   "",
	} {
		if got := CleanRule(rule); got != want {
			t.Errorf("%s: got %q, want %q", rule, got, want)
		}
	}
}
