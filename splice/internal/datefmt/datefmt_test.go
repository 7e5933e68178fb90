package datefmt

import (
	"strings"
	"testing"
	"time"

	"github.com/goodsign/monday"
)

var moment = time.Date(2025, time.March, 5, 15, 4, 9, 120000, time.FixedZone("CET", 3600))

func TestNew(t *testing.T) {
	for _, c := range []struct{ locales, format, want string }{
		{"", "%B %d, %Y %I:%M %p", "March 05, 2025 03:04 PM"},
		{"", "%-d|%e|%#d|%_d|%0e|%-I|%l|%-j|%j", "5| 5|5| 5|05|3| 3|64|064"},
		{"", "%a %A %b %h %^B %P", "Wed Wednesday Mar Mar MARCH pm"},
		{"", "%Z %z %s %f", "CET +0100 1741183449 000120"},
		{"", "%c|%x|%X|%r", "Wed Mar  5 15:04:09 2025|03/05/25|15:04:09|03:04:09 PM"},
		{"", "%F %T %R %D %C %y", "2025-03-05 15:04:09 15:04 03/05/25 20 25"},
		{"", "%G %g %V %U %W %u %w", "2025 25 10 09 09 3 3"},
		{"", "%Ey %Od", "25 05"},
		{"", "100%% %%d %Q %-Q %v % é%", "100% %d %Q %-Q %v % é%"},
		{"", "Monday 2 Jan 2006 at %H", "Monday 2 Jan 2006 at 15"},
		{"", "", ""},
		{"de_DE.UTF-8", "%A, %-d. %B %Y|%x", "Mittwoch, 5. März 2025|05.03.25"},
		{"DE", "%B", "März"},
		{"de_AT@euro", "%B", "März"},
		{"C POSIX tlh fr", "%B", "mars"},
		{"fr_LU", "%a %B", "mer mars"},
		{"pt-br", "%B", "março"},
		{"ru_RU", "%-d %B", "5 марта"},
		{"ru_RU", "%B %Y", "Март 2025"},
		{"ru_RU", "%d %OB", "05 Март"},
		{"cs", "%-d. %B", "5. března"},
		{"ja_JP", "%Y年%B%-d日 %A", "2025年3月5日 水曜日"},
		{"no-such-locale", "%B", "March"},
	} {
		if got := New(c.format, strings.Fields(c.locales))(moment); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.format, c.locales, got, c.want)
		}
	}
}

func TestMidnightAndNoon(t *testing.T) {
	format := New("%-H %I %l %-M %p", nil)
	for hour, want := range map[int]string{0: "0 12 12 0 AM", 12: "12 12 12 0 PM"} {
		if got := format(time.Date(2025, 1, 1, hour, 0, 0, 0, time.UTC)); got != want {
			t.Errorf("hour %d: got %q, want %q", hour, got, want)
		}
	}
}

func TestEveryLocaleHasTwelveMonths(t *testing.T) {
	for _, locale := range monday.ListLocales() {
		for _, format := range []string{"%B", "%d %B", "%x"} {
			write, seen := New(format, []string{string(locale)}), map[string]bool{}
			for month := range 12 {
				seen[write(moment.AddDate(0, month, 0))] = true
			}
			if len(seen) != 12 || !strings.HasPrefix(string(locale), "en") && (seen["January"] || seen["05 January"]) {
				t.Errorf("%s in %s: %v", format, locale, seen)
			}
		}
	}
}

func TestLanguageAndWeek(t *testing.T) {
	for _, c := range []struct {
		locales, tag, dir string
		first             time.Weekday
	}{
		{"", "en", "ltr", time.Monday},
		{"C.UTF-8", "en", "ltr", time.Monday},
		{"en_US", "en-US", "ltr", time.Sunday},
		{"en_GB.utf8", "en-GB", "ltr", time.Monday},
		{"POSIX de", "de", "ltr", time.Monday},
		{"ja", "ja", "ltr", time.Sunday},
		{"ar_EG", "ar-EG", "rtl", time.Saturday},
		{"he", "he", "rtl", time.Sunday},
	} {
		locales := strings.Fields(c.locales)
		tag, dir := Language(locales)
		if first := FirstWeekday(locales); tag != c.tag || dir != c.dir || first != c.first {
			t.Errorf("%q: got %s, %s and %s", c.locales, tag, dir, first)
		}
	}
}

func BenchmarkFormat(b *testing.B) {
	format := New("%A, %-d %B %Y %H:%M", []string{"de_DE"})
	for b.Loop() {
		format(moment)
	}
}
