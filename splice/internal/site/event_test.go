package site

import "testing"

func TestLocationLink(t *testing.T) {
	for location, want := range map[string]string{
		"Zoom: https://zoom.example/j/1?pwd=a.": "https://zoom.example/j/1?pwd=a",
		"Https://meet.example/Wood":             "https://meet.example/Wood",
		"Online at meet.example.org/wood":       "https://meet.example.org/wood",
		"www.example.org":                       "https://www.example.org",
		"St.Mary/Hall":                          "",
		"javascript://x/%0aalert(1)":            "",
	} {
		if got := locationLink(location); got != want {
			t.Errorf("%q leads to %q, want %q", location, got, want)
		}
	}
}
