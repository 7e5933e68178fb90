package sanitize_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/vesper-planet/vesper/sanitize"
)

var post = sanitize.Options{Base: "https://blog.example/dir/feed.xml", Link: "https://blog.example/post/", IDPrefix: "p-"}

type htmlCase struct{ name, in, want string }

func htmlCases(t testing.TB) []htmlCase {
	data, err := os.ReadFile("testdata/html.txt")
	if err != nil {
		t.Fatal(err)
	}
	var cases []htmlCase
	for _, block := range strings.Split(strings.ReplaceAll(string(data), "\r", ""), "\n\n")[1:] {
		lines := strings.Split(strings.TrimSuffix(block, "\n"), "\n")
		if len(lines) != 3 {
			t.Fatalf("case %q does not have three lines", lines[0])
		}
		if lines[2] == "=" {
			lines[2] = lines[1]
		}
		cases = append(cases, htmlCase{lines[0], strings.ReplaceAll(lines[1], `\n`, "\n"), strings.ReplaceAll(lines[2], `\n`, "\n")})
	}
	return cases
}

func TestHTML(t *testing.T) {
	for _, c := range htmlCases(t) {
		t.Run(c.name, func(t *testing.T) {
			for _, in := range []string{c.in, c.want} {
				if got, err := sanitize.HTML(in, post); got != c.want || err != nil {
					t.Errorf("HTML(%s)\n got %s, %v\nwant %s", in, got, err, c.want)
				}
			}
		})
	}
}

func TestOptions(t *testing.T) {
	const links = `<a href="a">a</a><a href="#b">b</a>`
	for _, c := range []struct {
		o        sanitize.Options
		in, want string
	}{
		{sanitize.Options{}, links, `<a>a</a><a>b</a>`},
		{sanitize.Options{Base: "javascript://x/"}, links, `<a>a</a><a>b</a>`},
		{sanitize.Options{Base: "http://h/p"}, links, `<a href="http://h/a">a</a><a href="http://h/p#b">b</a>`},
		{sanitize.Options{Link: "http://u:pw@h/p#c"}, links, `<a href="http://h/a">a</a><a href="http://h/p#b">b</a>`},
		{sanitize.Options{}, `<a href="#v-main" id="v-main">a</a>`, `<a>a</a>`},
		{sanitize.Options{IDPrefix: `"> `}, `<a href="#a" id="a">a</a>`, `<a href="#___a" id="___a">a</a>`},
	} {
		if got, err := sanitize.HTML(c.in, c.o); got != c.want || err != nil {
			t.Errorf("HTML(%s, %+v) = %s, %v; want %s", c.in, c.o, got, err, c.want)
		}
	}
}

func TestEmbedHosts(t *testing.T) {
	for _, c := range []struct {
		hosts  []string
		host   string
		player bool
	}{
		{nil, "player.vimeo.com", true},
		{nil, "player.vimeo.com.e.example", false},
		{[]string{}, "player.vimeo.com", false},
		{[]string{"Tube.example"}, "tube.EXAMPLE", true},
		{[]string{"tube.example"}, "tube.example:8080", false},
		{[]string{"*.tube.example"}, "a.tube.example", true},
		{[]string{"*.tube.example"}, "atube.example", false},
	} {
		got, err := sanitize.HTML(`<iframe src="https://`+c.host+`/v"></iframe>`, sanitize.Options{EmbedHosts: c.hosts})
		if strings.HasPrefix(got, "<iframe") != c.player || err != nil {
			t.Errorf("%s with hosts %q: %s, %v", c.host, c.hosts, got, err)
		}
	}
}

func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func TestLimits(t *testing.T) {
	paragraphs := strings.Repeat("<p>x", 20000)
	o := sanitize.Options{Base: "https://h/" + strings.Repeat("a", 4000) + "/"}
	for name, c := range map[string]struct{ in, err string }{
		"deepest":               {strings.Repeat("<div>", 512) + "x", ""},
		"stray end tags":        {strings.Repeat("<div>", 500) + strings.Repeat("</x>", 100000), "unclosed"},
		"many tags deep down":   {strings.Repeat("<div>", 500) + strings.Repeat("<hr>", 200000), "unclosed"},
		"too deep":              {strings.Repeat("<div>", 513), "limit of 512"},
		"far too deep":          {strings.Repeat("<b>", 700000), "limit of 512"},
		"sloppy":                {strings.Repeat(`<p><font face="Arial"><a name="x">Some words of an old page.<br>`, 150), ""},
		"long and tidy":         {numbered(`<p><a href="https://h/%d"><b>x</b></a><!-- c -->`, 20000), ""},
		"reopened elements":     {"<p>" + numbered("<b id=%d>", 400) + paragraphs, "unclosed"},
		"closed in comments":    {"<p>" + numbered("<b id=%d><!--</b>-->", 200) + paragraphs, "unclosed"},
		"closed in attributes":  {"<p>" + numbered(`<b id=%d><br title="</b>">`, 400) + paragraphs, "unclosed"},
		"reopened long address": {`<p><a href="` + strings.Repeat("a", 50000) + `">` + paragraphs, "unclosed"},
		"many attributes":       {"<br" + numbered(" a%d", 50000) + ">" + paragraphs, "attributes"},
		"merged attributes":     {numbered("<html a%d>", 20000), "limit"},
		"unclosed objects":      {strings.Repeat("<table><object></table>", 20000), "unclosed"},
		"row of numbers":        {"<pre><table><tr>" + strings.Repeat("<td>1", 100000), ""},
		"long base":             {strings.Repeat("<img src=a>", 5000), "times its size"},
	} {
		_, err := sanitize.HTML(c.in, o)
		if (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
			t.Errorf("%s: error is %v, want %q", name, err, c.err)
		}
	}
}

func TestConcurrentUseWithSeveralListsOfHosts(t *testing.T) {
	var group sync.WaitGroup
	for _, host := range []string{"a.example", "b.example", "a.example", "b.example"} {
		group.Go(func() {
			got, err := sanitize.HTML(`<iframe src="https://a.example/v"></iframe>`, sanitize.Options{EmbedHosts: []string{host}})
			if strings.HasPrefix(got, "<iframe") != (host == "a.example") || err != nil {
				t.Errorf("with %s allowed: %s, %v", host, got, err)
			}
		})
	}
	group.Wait()
}

// benchmarkPost has about 4 KB, with a tag per 110 bytes.
var benchmarkPost = numbered(`<p>`+strings.Repeat("The reader’s words go on, as in any post about software. ", 9)+
	`<a href="/archive/%d/?page=2">A link</a> and <code>code</code> &amp; `+
	strings.Repeat("more of the same kind of text. ", 6)+"</p>\n", 5) +
	`<img src="a.png" alt="A chart" width="640" height="480"><pre><span class="k">func</span> main()</pre>`

func BenchmarkHTML(b *testing.B) {
	b.SetBytes(int64(len(benchmarkPost)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := sanitize.HTML(benchmarkPost, post); err != nil {
			b.Fatal(err)
		}
	}
}
