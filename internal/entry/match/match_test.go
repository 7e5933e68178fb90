package match

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

const (
	essay   = "The oak is slow to grow and slow to fall, and a joiner who plants one does so for somebody else to fell and to season"
	comment = "I cannot agree with a word of this, since ash does all that is asked of it in half the time and splits more kindly too"
)

var moment = time.Date(2025, 6, 10, 8, 15, 31, 0, time.UTC)

// Configs keep traits in their lines of erasure, so this value may never change.
func TestTraitsAreMadeAndEncodedForGood(t *testing.T) {
	traits := Of(Post{ID: "tag:blog.example,2025:1", Link: "https://blog.example/oak#top", Title: "Oak 2", Body: "<p>" + essay, Date: moment, Published: true})
	text, err := traits.MarshalText()
	const want = "NSh3QNh0rPsmwkN8Zf4_DNp8uP_7vEC3CTbMhqSA1Mzz-Hefm5TAS6PpR2gAAAAAAAAAAABAAIA1AAAAAAAAAAAAEAAAAAAEAAACAAABAAB0d8oDqQ_hXgEACAAAAAAAAIAACAAAAAAgACAAAAGAAAAAAIAIAAAAACAADAAAAAAAgAEAgCAAAAAQAAEAoAEAAAAAAEA"
	if string(text) != want || err != nil {
		t.Errorf("the traits are %s, with %v", text, err)
	}
	var back Traits
	if err := back.UnmarshalText(text); err != nil || back != traits {
		t.Errorf("they come back as %+v, with %v", back, err)
	}
}

func TestWhichPostsOfTwoSourcesAreOne(t *testing.T) {
	const link = "https://blog.example/oak"
	original := Post{ID: "urn:1", Link: link, Title: "Oak", Body: essay, Date: moment, Published: true}
	later := moment.Add(3 * time.Hour).Add(time.Second)
	for name, c := range map[string]struct {
		other Post
		homes int
		want  bool
	}{
		"a repost":                       {Post{ID: "urn:2", Link: link, Title: "Oak", Body: essay, Date: later, Published: true}, 1, true},
		"an excerpt":                     {Post{Link: link + "?utm_source=x", Title: "Oak", Body: essay[:60] + "…", Date: later, Published: true}, 1, true},
		"with the author's name":         {Post{Link: link, Title: "Ann: Oak", Body: essay, Date: moment, Published: true}, 1, true},
		"the same blog's other feed":     {Post{ID: "1", Link: link, Title: "Oak", Body: "A blurb"}, 2, true},
		"a comment on it":                {Post{ID: "urn:3", Link: link, Title: "Oak", Body: comment, Date: later, Published: true}, 1, false},
		"a comment that quotes it":       {Post{ID: "urn:3", Link: link, Title: "Oak", Body: "“" + essay + "” Well said, and worth a second reading.", Date: later, Published: true}, 1, false},
		"a copy from before a new title": {Post{ID: "urn:1", Link: link + "-2", Title: "Elm", Body: essay, Date: moment, Published: true}, 1, true},
		"two comments on a third's":      {Post{ID: "urn:3", Link: link, Title: "Oak", Body: comment, Date: moment, Published: true}, 0, false},
		"another post with its id":       {Post{ID: "urn:1", Link: "https://other.example/", Title: "Ash", Body: comment}, 2, false},
	} {
		if got := IsCopy(new(Of(c.other)), new(Of(original)), c.homes, false); got != c.want {
			t.Errorf("%s: %t", name, got)
		}
	}
}

func TestOnlyPostsFromInsideTheWindowHaveVanished(t *testing.T) {
	post := func(n int) Traits {
		return Of(Post{Link: fmt.Sprint("https://blog.example/", n), Title: fmt.Sprint("Post ", n), Date: moment.AddDate(0, 0, n), Published: true})
	}
	var known []Known
	for n := 5; n >= 1; n-- {
		known = append(known, Known{Traits: post(n), IDs: [2]uint64{uint64(n), uint64(n)}, Position: 6 - n})
	}
	var entries []Entry
	for _, n := range []int{6, 5, 3, 2} {
		entries = append(entries, Entry{Traits: post(n), Key: uint64(n), Is: None})
	}
	if r := Pair(entries, known, true); !slices.Equal(r.Is, []int{None, 0, 2, 3}) || !slices.Equal(r.Vanished, []int{1}) {
		t.Errorf("%+v", r)
	}
	if r := Pair(entries, known, false); len(r.Vanished) > 0 {
		t.Errorf("of a push: %+v", r)
	}
}

func TestNames(t *testing.T) {
	subjects := []Subject{SubjectOf(1, "1", "https://blog.example/day#1"), SubjectOf(2, "2", "https://blog.example/day#2"), SubjectOf(3, "urn:3", "https://blog.example/oak/")}
	subjects[2].Former = []string{"https://blog.example/oka/"}
	for text, want := range map[string][]uint64{
		"http://www.blog.example/day":         {1, 2},
		"https://blog.example/day#2":          {2},
		"https://blog.example/oak/#comments":  {3},
		"https://blog.example/oka?utm_term=x": {3},
		"urn:3":                               {3},
		"https://blog.example/":               nil,
	} {
		var got []uint64
		names := NewNames([]Name{NameOf(9, text)}, slices.Values(subjects))
		for _, s := range subjects {
			if names.Has(s) {
				got = append(got, s.Key)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s names %v, want %v", text, got, want)
		}
	}
}

// The numbers of two titles may have one hash, which makes the titles alike.
func TestIDThatComesRoundInASeriesIsAnotherPost(t *testing.T) {
	part := func(n int) Traits {
		return Of(Post{Link: fmt.Sprint("https://blog.example/", n), Title: fmt.Sprint("Woodland notes #", n), Body: essay, Date: moment.AddDate(0, 0, 7*n), Published: true})
	}
	known := []Known{{Traits: part(24), IDs: [2]uint64{58, 58}}, {Traits: part(23), IDs: [2]uint64{57, 57}}}
	for n := 25; n < 2000; n++ {
		if r := Pair([]Entry{{Traits: part(n), Key: 57, Is: None}}, known, true); r.Is[0] != None {
			t.Errorf("part %d is taken for an old one", n)
		}
	}
}
