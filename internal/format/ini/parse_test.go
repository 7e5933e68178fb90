package ini

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

// outline prints what was parsed, with line numbers.
func outline(f *File) string {
	var parts []string
	for _, s := range f.Sections {
		parts = append(parts, fmt.Sprintf("%d<%s>", s.Pos.Line, s.Name))
		for _, v := range s.Values {
			part := v.Key + "="
			for _, line := range v.Lines {
				part += fmt.Sprintf("%d{%s}", line.Pos.Line, line.Text)
			}
			parts = append(parts, part)
		}
		for _, stray := range s.Strays {
			pos := stray.Pos
			parts = append(parts, fmt.Sprintf("stray%d", pos.Line))
		}
	}
	for _, pos := range f.Unreadable {
		parts = append(parts, fmt.Sprintf("bad%d", pos.Line))
	}
	return strings.Join(parts, " ")
}

var dialect = []struct{ name, text, want string }{
	{"separators", "[a]\nName = x: y\nlink: http://h/?a=b", "1<a> name=2{x: y} link=3{http://h/?a=b}"},
	{"continuation", "[a]\nk =\n  one\n\n# no\n\ttwo\nj = 3", "1<a> k=3{one}6{two} j=7{3}"},
	{"comments in a value", "[a]\nk = 1\n  # no\n  ; no\n  #tag ; no", "1<a> k=2{1}5{#tag}"},
	{"trailing comment", "[a] ; no\nk = a;b #c ; no\nj = ; no", "1<a> k=2{a;b #c} j="},
	{"rem", "REM no\n[a]\nremark = 1", "2<a> remark=3{1}"},
	{"empty quotes", "[a]\nk = \"\"", "1<a> k="},
	{"class in a value", "[a]\nk = x\n [abc]", "1<a> k=2{x}3{[abc]}"},
	{"indented throughout", "[a]\n  k = 1\n    2\n  j = 3", "1<a> k=2{1}3{2} j=4{3}"},
	{"brackets", "[http://[::1]:80/?t[]=%41;b#c] # [no]", "1<http://[::1]:80/?t[]=%41;b#c>"},
	{"lone bracket", "[http://h/a]b]", "1<http://h/a]b>"},
	{"strays", "[a]\nhttps://h/\nxmpp:h?;node=n\nxmpp: me@h", "1<a> xmpp=4{me@h} stray2 stray3"},
	{"lost brackets", "[Planet\n[http://h/ ; no\nk = http://j/]\nhttp://i/]\n[http://[::1]/?t[]=a\n{http://k/]\n[http://l/}",
		"1<Planet> 2<http://h/> k=3{http://j/]} 4<http://i/> 5<http://[::1]/?t[]=a> 6<http://k/> 7<http://l/>"},
	{"unreadable", "[a]\nwords\n= 1\n[]", "1<a> bad2 bad3 bad4"},
	{"BOM and CRLF", "\ufeff[a]\r\nk = 1\r\n 2\r\n", "1<a> k=2{1}3{2}"},
	{"Latin-1 and CR", "[a]\rk = Ga\xebl\r", "1<a> k=2{Gaël}"},
	{"Pluto", "title = T # no\n  a = 1\n[s]\n  feed = f#1\n    b = 2", "0<> title=1{T} a=2{1} 3<s> feed=4{f#1} b=5{2}"},
}

func TestParse(t *testing.T) {
	for _, c := range dialect {
		f := Parse("f", []byte(c.text))
		if got := outline(f); got != c.want || f.Pluto != (c.name == "Pluto") {
			t.Errorf("%s: got %s (Pluto: %v), want %s", c.name, got, f.Pluto, c.want)
		}
	}
}

func TestInterpolate(t *testing.T) {
	keys := map[string]string{"a": "<%(b)s>", "b": "B", "loop": "%(loop)s", "k0": "x"}
	for i := 1; i < 10; i++ {
		keys[fmt.Sprint("k", i)] = strings.Repeat(fmt.Sprintf("%%(k%d)s", i-1), 20)
	}
	lookup := func(key string) (string, bool) { v, ok := keys[key]; return v, ok }
	for text, want := range map[string]string{
		"%(A)s %B %% %20": "<B> %B %% %20",
		"%(no)s %(b)d %(": "%(no)s %(b)d %(",
		"%(%(b)s":         "%(B",
	} {
		if got, err := Interpolate(text, lookup); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
	for text, want := range map[string]string{"%(loop)s": "itself", "%(k9)s": "1 MiB"} {
		if _, err := Interpolate(text, lookup); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestEditRefusesToChangeOtherLines(t *testing.T) {
	for name, change := range map[string]func(*Editor){
		"a header would continue a value": func(e *Editor) { e.Delete(3) },
		"two lines in one":                func(e *Editor) { e.InsertAfter(4, "k = 1\nj = 2") },
		"text beyond the encoding":        func(e *Editor) { e.InsertAfter(4, "k = é") },
		"a word that is not there":        func(e *Editor) { e.DeleteWord(2, "k") },
	} {
		e := Parse("f", []byte("[a]\nk = \xe9\n[b]\n [c]\n")).Edit()
		change(e)
		if data, err := e.Bytes(); err == nil {
			t.Errorf("%s: wrote %q", name, data)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range dialect {
		f.Add([]byte(c.text))
	}
	f.Add([]byte("\xff\xfe[\x00a\x00]\x00\n\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file := Parse("f", data)
		last := 0
		for _, s := range file.Sections {
			lookup := func(key string) (string, bool) { v, ok := s.Get(key); return v.Text(), ok }
			for _, v := range s.Values {
				if v.Pos.Line <= last || v.Key == "" {
					t.Fatalf("value %q on line %d, after line %d", v.Key, v.Pos.Line, last)
				}
				last = v.LastLine()
				for _, line := range v.Lines {
					if line.Text == "" || !strings.Contains(file.lines[line.Pos.Line-1], line.Text) {
						t.Fatalf("%q is not on line %d", line.Text, line.Pos.Line)
					}
				}
				if got, err := Interpolate(v.Text(), lookup); !strings.Contains(v.Text(), "%(") && (err != nil || got != v.Text()) {
					t.Fatalf("%q became %q, %v", v.Text(), got, err)
				}
			}
		}
		if same, err := file.Edit().Bytes(); err == nil && !bytes.Equal(same, data) {
			t.Fatalf("an empty edit gave %q", same)
		}
	})
}
