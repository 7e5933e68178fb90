package ical

import (
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

func TestClockChanges(t *testing.T) {
	for _, c := range []struct{ zone, wall, want string }{
		{"America/New_York", "20260308T023000", "20260308T073000Z"},
		{"Europe/Berlin", "20260329T023000", "20260329T013000Z"},
		{"America/New_York", "20261101T013000", "20261101T053000Z"},
		{"Europe/Berlin", "20261025T023000", "20261025T003000Z"},
		{"Europe/Berlin", "20261025T030000", "20261025T020000Z"},
		{"Australia/Lord_Howe", "20261004T021500", "20261003T154500Z"},
		{"Pacific/Apia", "20111230T120000", "20111230T220000Z"},
	} {
		wall, _ := ParseTime(c.wall)
		if got := utc(instantOf(locationClock{location(c.zone)}, wall.Wall.Unix())).Format(utcLayout); got != c.want {
			t.Errorf("%s in %s = %s, want %s", c.wall, c.zone, got, c.want)
		}
	}
}

func TestZoneName(t *testing.T) {
	for name, want := range map[string]string{
		"Europe/Berlin":                         "Europe/Berlin",
		"W. Europe Standard Time":               "Europe/Berlin",
		"Yukon Standard Time":                   "America/Whitehorse",
		"Volgograd Standard Time":               "Europe/Volgograd",
		"Qyzylorda Standard Time":               "Asia/Qyzylorda",
		"Ulaanbaatar Standard Time":             "Asia/Ulaanbaatar",
		"/mozilla.org/20050126_1/Europe/Berlin": "Europe/Berlin",
		"/x/America/Argentina/Salta":            "America/Argentina/Salta",
		"America/New York":                      "America/New_York",

		"": "", "Local": "", "localtime": "", "Europe": "", "Mars/Olympus": "", "Customized Time Zone": "",
	} {
		if got, _ := ZoneName(name); got != want {
			t.Errorf("ZoneName(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestEveryAliasNamesAZone(t *testing.T) {
	if len(aliases()) < 140 {
		t.Errorf("only %d names", len(aliases()))
	}
	for name, want := range aliases() {
		if got, _ := ZoneName(name); got != want {
			t.Errorf("ZoneName(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestZoneByLabel(t *testing.T) {
	for name, want := range map[string]string{
		"(UTC+01:00) Amsterdam, Berlin, Bern":           "Europe/Amsterdam",
		"(GMT-05:00) Eastern Time (US & Canada)":        "America/New_York",
		"(UTC) Dublin, Edinburgh, Lisbon":               "Europe/Dublin",
		"(UTC) Coordinated Universal Time":              "UTC",
		"(UTC+01:00) Brüssel, Kopenhagen":               "Europe/Brussels",
		"[UTC−06:00] Central America":                   "America/Guatemala",
		"(UTC+10:00) Sydney":                            "Australia/Sydney",
		"Amsterdam, Berlin, Paris, Vienna":              "Europe/Amsterdam",
		"Brüssel, Kopenhagen, Madrid, Paris":            "Europe/Brussels",
		"(GMT+01.00) Sarajevo/Warsaw/Zagreb":            "Europe/Sarajevo",
		"(UTC+02:00) Berlin":                            "Europe/Berlin",
		"(GMT) Greenwich Mean Time : Dublin, Edinburgh": "Europe/Dublin",
		"GMT+0200 (CEST)":                               "Europe/Berlin",
		"Pacific Time (US & Canada); Tijuana":           "America/Los_Angeles",
		"Eastern Daylight Time":                         "America/New_York",
		"Central European Summer Time":                  "Europe/Warsaw",
		"Mitteleuropäische Zeit":                        "Europe/Berlin",
		"Europe-Berlin":                                 "Europe/Berlin",
		"US-Eastern":                                    "US/Eastern",
		"london":                                        "Europe/London",
		"London, Paris":                                 "",
		"Customized Time Zone":                          "",
		"CST":                                           "",
		"(GMT +01:00)":                                  "",
		"(UTC-05:00) London":                            "",
	} {
		if got, _ := ZoneByLabel(name); got != want {
			t.Errorf("ZoneByLabel(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestExchangeZoneAgreesWithIANA(t *testing.T) {
	at := func(h int) time.Time { return time.Date(1601, 1, 1, h, 0, 0, 0, time.UTC) }
	work := budget(maxCheckSteps)
	defined, err := define(&atomstore.Zone{Changes: []atomstore.ZoneChange{
		{From: 2 * hour, To: hour, Start: at(3), Rule: "FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10"},
		{From: hour, To: 2 * hour, Start: at(2), Rule: "FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3"},
	}}, &work)
	if err != nil {
		t.Fatal(err)
	}
	berlin := locationClock{location("Europe/Berlin")}
	for wall := firstOf(2024, 1); wall < firstOf(2029, 1); wall += 30 * minute {
		if got, want := instantOf(defined, wall), instantOf(berlin, wall); got != want {
			t.Fatalf("%v is %v, want %v", utc(wall), utc(got), utc(want))
		}
	}
}
