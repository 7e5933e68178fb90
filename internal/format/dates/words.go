package dates

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A unit is the character that follows a number in Chinese, Japanese and Korean dates.
type unit uint8

const (
	yearUnit unit = iota + 1
	monthUnit
	dayUnit
	hourUnit
	minuteUnit
	secondUnit
)

var units = map[rune]unit{
	'年': yearUnit, '月': monthUnit, '日': dayUnit, '号': dayUnit,
	'時': hourUnit, '时': hourUnit, '点': hourUnit, '分': minuteUnit, '秒': secondUnit,
	'년': yearUnit, '월': monthUnit, '일': dayUnit, '시': hourUnit, '분': minuteUnit, '초': secondUnit,
}

var meridiems = map[string]meridiem{
	"上午": am, "早上": am, "凌晨": am, "午前": am, "오전": am,
	"下午": pm, "晚上": pm, "午後": pm, "오후": pm,
}

// monthNames has a line for each language, in lower case. A slash parts other forms of a name,
// such as the genitive. Where languages disagree on a whole word, the first wins.
var monthNames = []string{
	"january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sep october/oct november/nov december/dec",
	"januar/jänner feber/februar märz/maerz/mrz april mai juni juli august september oktober november dezember",
	"januari februari maart/mrt april mei juni juli augustus september oktober november december",
	"janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
	"enero febrero marzo abril mayo junio julio agosto septiembre/setiembre octubre noviembre diciembre",
	"gener febrer març abril maig juny juliol agost setembre octubre novembre desembre",
	"janeiro/xaneiro fevereiro março abril maio junho/xuño julho/xullo agosto setembro outubro novembro dezembro",
	"gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
	"ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie",
	"januari februari marts/maret april maj juni juli augusti/agustus september oktober november desember",
	"tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesäkuuta heinäkuuta elokuuta syyskuuta lokakuuta marraskuuta joulukuuta",
	"jaanuar veebruar märts aprill mai juuni juuli august september oktoober november detsember",
	"január február március április május június július augusztus szeptember október november december",
	"styczeń/stycznia luty/lutego marzec/marca kwiecień/kwietnia maja czerwiec/czerwca/cze lipiec/lipca sierpień/sierpnia " +
		"wrzesień/września październik/października listopada grudzień/grudnia",
	"leden/ledna února březen/března duben/dubna květen/května červen/června/čvn červenec/července/čvc srpen/srpna " +
		"září říjen/října listopadu prosinec/prosince",
	"januára februára marec apríla mája júna júla augusta/avgust septembra októbra novembra decembra",
	"ocak şubat mart nisan mayıs/mayis haziran temmuz ağustos eylül ekim kasım/kasim aralık/aralik",
	"январь/января/януари февраль/февраля/февруари марта апрель/апреля/април май/мая июнь/июня/юни июль/июля/юли августа " +
		"сентябрь/сентября/септември октябрь/октября/октомври ноябрь/ноября/ноември декабрь/декабря/декември",
	"січень/січня лютий/лютого березень/березня квітень/квітня травень/травня червень/червня липень/липня серпень/серпня " +
		"вересень/вересня жовтень/жовтня листопада грудень/грудня",
	"ιανουαρίου/ιανουάριος φεβρουαρίου/φεβρουάριος μαρτίου/μάρτιος απριλίου/απρίλιος μαΐου/μάιος ιουνίου/ιούνιος ιουλίου/ιούλιος " +
		"αυγούστου/αύγουστος σεπτεμβρίου/σεπτέμβριος οκτωβρίου/οκτώβριος νοεμβρίου/νοέμβριος δεκεμβρίου/δεκέμβριος",
}

// months maps each folded name to its month, and each beginning of three letters or more
// that fits one month only.
var months = sync.OnceValue(func() map[string]int {
	table, whole := map[string]int{}, map[string]int{}
	for _, language := range monthNames {
		for i, forms := range strings.Fields(language) {
			for name := range strings.SplitSeq(fold(forms), "/") {
				if whole[name] == 0 {
					whole[name] = i + 1
				}
				letters := []rune(name)
				for n := 3; n <= len(letters); n++ {
					prefix, month := string(letters[:n]), i+1
					if other, seen := table[prefix]; seen && other != month {
						month = 0
					}
					table[prefix] = month
				}
			}
		}
	}
	for name, month := range whole {
		table[name] = month
	}
	return table
})

// fold lowers the case of s and drops its accents.
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.IsMark(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(s))
}

var (
	englishMonths   = strings.Fields("january february march april may june july august september october november december")
	englishWeekdays = strings.Fields("sunday monday tuesday wednesday thursday friday saturday")
)

// monthOf returns the month that a word names, or 0. English needs neither table nor folding.
func monthOf(s string) int {
	if month := abbreviates(s, englishMonths); month != 0 || len(s) < 3 {
		return month
	}
	return months()[fold(s)]
}

// IsName reports whether a word names a month, or in English a day of the week.
func IsName(word string) bool { return monthOf(word) != 0 || weekdayOf(word) != 0 }

func weekdayOf(s string) int { return abbreviates(s, englishWeekdays) }

// abbreviates returns the position, from 1, of the name that starts with s, or 0.
func abbreviates(s string, names []string) int {
	if len(s) < 3 {
		return 0
	}
	for i, name := range names {
		if name[0] == s[0]|0x20 && len(s) <= len(name) && strings.EqualFold(s, name[:len(s)]) {
			return i + 1
		}
	}
	return 0
}
