package theme

import (
	"html/template"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/splice/internal/view"
)

func TestPlain(t *testing.T) {
	for markup, want := range map[template.HTML]string{
		"<p>One</p><p>t<em>w</em>o<br>three</p>":                     "One two three",
		"a &lt;b&gt; &amp; c":                                        "a <b> & c",
		`Claim.<sup><a href="#n">1</a></sup> x<sup>2</sup>`:          "Claim. x2",
		"See:<pre>code</pre><svg><text>label</text></svg>done":       "See: done",
		"<ruby>星<rt>ほし</rt></ruby>空<figcaption>Caption</figcaption>": "星空",
	} {
		if got := plain(markup); got != want {
			t.Errorf("%s: got %q, want %q", markup, got, want)
		}
	}
}

func TestWhen(t *testing.T) {
	words := load(t, Options{}).words
	start, later, nextDay := sampleTime, sampleTime.Add(time.Hour), sampleTime.AddDate(0, 0, 1)
	for want, event := range map[string]view.Event{
		"18:30":                     {Start: start, End: start},
		"18:30–19:30":               {Start: start, End: later},
		"2 Jun 18:30 – 3 Jun 18:30": {Start: start, End: nextDay, MultiDay: true},
		"All day":                   {Start: start, End: start, AllDay: true},
		"2 Jun – 3 Jun":             {Start: start, End: nextDay, AllDay: true, MultiDay: true},
	} {
		if got := plain(words.when(&event)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
