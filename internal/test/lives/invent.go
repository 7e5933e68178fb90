package lives

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// An archive is all that an author will ever write, oldest first, before any engine has touched it.
type archive struct {
	genre  string
	drafts []draft
	// needsIDs says that some posts differ in nothing but id and date, and needsDates in little but date.
	needsIDs, needsDates bool
}

type draft struct {
	title, body string // the body is HTML
	date        time.Time
	link        string // if set, a path or address that the entry links to in place of its own page
	repeated    bool   // it is the same as others but for its date, so no one could follow it through an accident
}

const vocabulary = 30000

// word draws by Zipf's law. Common words are short.
func (d dice) word() string {
	const consonants, vowels = "tnsrhldcmpgbvk", "eaoiu"
	var word []byte
	for rank := int(math.Pow(vocabulary, d.Float64())); rank > 0; rank /= len(consonants) * len(vowels) {
		word = append(word, consonants[rank%len(consonants)], vowels[rank/len(consonants)%len(vowels)])
	}
	return string(word)
}

func (d dice) phrase(fewest, most int) string {
	words := make([]string, d.between(fewest, most))
	for i := range words {
		words[i] = d.word()
	}
	text := strings.Join(words, " ")
	return strings.ToUpper(text[:1]) + text[1:]
}

func (d dice) paragraph(fewest, most int) string { return "<p>" + d.phrase(fewest, most) + ".</p>\n" }

func (d dice) essay() (body string) {
	for range d.between(1, 4) {
		body += d.paragraph(15, 60)
	}
	return body
}

// momentBefore returns a time in the four weeks before a run.
func (d dice) momentBefore(run time.Time) time.Time {
	return run.Add(-time.Duration(d.between(3600, 28*24*3600)) * time.Second)
}

// inventArticles returns, for each month, what the planet's link blogs may comment on.
func inventArticles(d dice, c calendar) [][]draft {
	articles := make([][]draft, c.months)
	for month := range articles {
		for range 12 {
			title := d.phrase(4, 9)
			articles[month] = append(articles[month], draft{
				title: title, body: d.paragraph(15, 35), date: d.momentBefore(c.run(month)),
				link: fmt.Sprintf("https://paper.example/%d/%s", month, slugOf(title)),
			})
		}
	}
	return articles
}

// An author writes the drafts of one month.
type author func(month int, run time.Time) []draft

var genres = []struct {
	name                 string
	weight               int
	author               func(d dice, articles [][]draft) author
	needsIDs, needsDates bool
}{
	{name: "essays", weight: 8, author: essays},
	{name: "a numbered series", weight: 2, author: series},
	{name: "a microblog", weight: 2, author: microblog},
	{name: "release notes", weight: 2, author: releaseNotes},
	{name: "a monthly reminder", weight: 1, author: reminders, needsIDs: true, needsDates: true},
	{name: "a yearly fair", weight: 1, author: fair, needsDates: true},
	{name: "one title and link", weight: 1, author: bulletins, needsDates: true},
	{name: "a link blog", weight: 2, author: linkBlog},
}

func inventArchive(d dice, c calendar, articles [][]draft) archive {
	var lots []int
	for i, g := range genres {
		lots = append(lots, slices.Repeat([]int{i}, g.weight)...)
	}
	genre := genres[pick(d, lots...)]
	a := archive{genre: genre.name, needsIDs: genre.needsIDs, needsDates: genre.needsDates}
	write := genre.author(d, articles)
	for month := -d.between(0, 36); month < c.months; month++ {
		a.drafts = append(a.drafts, write(month, c.run(month))...)
		if d.chance(0.006) {
			month += d.between(6, 40) // a long silence
		}
	}
	slices.SortStableFunc(a.drafts, func(a, b draft) int { return a.date.Compare(b.date) })
	return a
}

// atRate returns an author who writes so many posts a month, on average.
func atRate(d dice, rate float64, write func() draft) author {
	return func(_ int, run time.Time) (drafts []draft) {
		for t := d.ExpFloat64(); t < rate; t += d.ExpFloat64() {
			next := write()
			next.date = d.momentBefore(run)
			drafts = append(drafts, next)
		}
		return drafts
	}
}

func essays(d dice, _ [][]draft) author {
	head := pick(d, "", "", "", "", d.paragraph(10, 30))
	foot := pick(d, "", "", d.paragraph(10, 50))
	stock := []string{"Update", "Hello world!", "Links", d.phrase(1, 2)}
	return atRate(d, pick(d, 0.15, 0.3, 0.6, 1, 2, 4), func() draft {
		next := draft{title: d.phrase(2, 8), body: head + d.essay() + foot}
		if d.chance(0.04) {
			next.title = pick(d, stock...)
		}
		if d.chance(0.02) {
			next.link = "/"
		}
		return next
	})
}

func series(d dice, _ [][]draft) author {
	name, head, foot, n := d.phrase(2, 4), d.paragraph(30, 60), d.paragraph(20, 60), 0
	write := atRate(d, pick(d, 0.5, 1, 3), func() draft { return draft{body: head + d.paragraph(10, 60) + foot} })
	return func(month int, run time.Time) []draft {
		drafts := write(month, run)
		slices.SortFunc(drafts, func(a, b draft) int { return a.date.Compare(b.date) })
		for i := range drafts {
			n++
			drafts[i].title = fmt.Sprintf("%s #%d", name, n)
		}
		return drafts
	}
}

func microblog(d dice, _ [][]draft) author {
	return atRate(d, pick(d, 0.5, 2, 4), func() draft { return draft{body: d.paragraph(5, 40)} })
}

func releaseNotes(d dice, _ [][]draft) author {
	name, text, link, n := d.phrase(1, 2), d.paragraph(20, 50), pick(d, "/download/", "/download/", ""), 0
	return atRate(d, pick(d, 0.3, 1.0), func() draft {
		n++
		version := fmt.Sprintf("%s %d.%d.%d", name, 1+n/40, n/4%10, n%4)
		body := "<p>" + version + " is out.</p>\n" + text + pick(d, "", d.paragraph(5, 30))
		return draft{title: version + " released", body: body, link: link}
	})
}

func reminders(d dice, articles [][]draft) author {
	notice := draft{title: "Monthly meetup", body: d.paragraph(15, 40), link: pick(d, "/meetup/", "/meetup/", ""), repeated: true}
	others := pick(d, essays(d, articles), atRate(d, 0, nil))
	return func(month int, run time.Time) []draft {
		notice.date = run.AddDate(0, 0, -10)
		return append(others(month, run), notice)
	}
}

func fair(d dice, articles [][]draft) author {
	name, text, numbered, others := d.phrase(1, 2)+" fair", d.paragraph(25, 60), d.chance(0.5), essays(d, articles)
	return func(month int, run time.Time) []draft {
		drafts := others(month, run)
		if run.Month() != time.May {
			return drafts
		}
		notice := draft{title: name, link: "/fair/", date: d.momentBefore(run), repeated: true}
		notice.body = fmt.Sprintf("%s<p>It is on %d June %d.</p>\n", text, d.between(1, 30), run.Year())
		if numbered {
			notice.title = fmt.Sprint(name, " ", run.Year())
		}
		return append(drafts, notice)
	}
}

func bulletins(d dice, _ [][]draft) author {
	title, link := d.phrase(1, 3), pick(d, "/", "/news.html")
	return atRate(d, pick(d, 0.5, 1.5), func() draft { return draft{title: title, link: link, body: d.paragraph(10, 50)} })
}

func linkBlog(d dice, articles [][]draft) author {
	quotes := d.chance(0.5)
	return func(month int, run time.Time) (drafts []draft) {
		if month < 0 {
			return nil
		}
		for _, article := range articles[month] {
			if !d.chance(0.07) {
				continue
			}
			comment := draft{title: article.title, link: article.link, body: d.paragraph(15, 60)}
			comment.date = article.date.Add(time.Duration(d.between(60, 2*24*3600)) * time.Second)
			if quotes {
				comment.body += "<blockquote>" + article.body + "</blockquote>\n"
			}
			drafts = append(drafts, comment)
		}
		return drafts
	}
}
