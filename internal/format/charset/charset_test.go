package charset

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func declare(label, body string) string {
	return "<?xml version='1.0' encoding='" + label + "'?>" + body
}

var documents = []struct{ name, contentType, data, want string }{
	{"marks", "text/xml; charset=koi8-r", "\ufeff\ufeff<a>é", "<a>é"},
	{"mark before Latin-1", "", "\ufeff<a>\xe9", "<a>é"},
	{"no label", "", "<a>\x93caf\xe9\x94", "“café”"},
	{"unknown label", "", declare("klingon", "caf\xe9"), "café"},
	{"declaration after junk", "", "Warning: x\n<?xml version=\"1.0\" encoding = \"KOI8-R\"?>\xc4\xc1", "да"},
	{"quoted HTTP label", "text/xml;Charset='gb2312'", declare("utf-8", "\xd6\xd0\xce\xc4"), "中文"},
	{"HTTP outranks declaration", "text/xml; charset=\"iso-8859-2\"", declare("latin1", "\xb3"), "ł"},
	{"HTTP says UTF-8", "text/xml; charset=utf-8", declare("windows-1251", "\xe4\xe0"), "да"},
	{"HTTP says ASCII", "text/xml; charset=us-ascii", declare("latin2", "\xb3"), "ł"},
	{"server's default", "text/xml; charset=ISO-8859-1", declare("windows-1251", "\xe4\xe0"), "да"},
	{"HTTP does not fit", "text/xml; charset=euc-jp", declare("Shift_JIS", "\x93\xfa\x96\x7b"), "日本"},
	{"UTF-8 as Latin-1", "text/xml; charset=latin1", declare("latin1", "é"), "?>é"},
	{"UTF-8 as GBK", "", declare("gbk", "中文"), "中文"},
	{"GBK that is valid UTF-8", "", declare("gbk", "\xd2\xbb"), "一"},
	{"GB18030 as GB2312", "", declare("gb2312", "\xd6\xd0\x94\x39\xfc\x36"), "中😀"},
	{"8-bit as UTF-16", "text/xml; charset=utf-16", declare("utf-16", "caf\xe9"), "café"},
	{"8-bit after a wide mark", "", "\xff\xfe" + declare("utf-16", "é"), "?>é"},
	{"ASCII as EBCDIC", "", declare("cp037", "caf\xe9"), "café"},
	{"stray bytes", "", declare("utf-8", "日本 it\x92s é"), "日本 it’s é"},
	{"halves of an emoji", "", "\xed\xa0\xbd\xed\xb8\x80", "😀"},
	{"C1 controls", "", "\u0093a\u00a0\u0081\u0094", "“a\u00a0\u0081”"},
	{"C1 in ISO 8859", "", declare("iso-8859-2", "\x80\xb3"), "€ł"},
	{"ISO-2022-JP", "", declare("iso-2022-jp", "\x1b$BF|K\\\x1b(B"), "?>日本"},
	{"unlabelled ISO-2022-JP", "", "<a>\x1b$BF|K\\\x1b(B", "<a>日本"},
	{"Python's spelling", "", declare("euc_kr", "\xb3\xe2"), "년"},
	{"number alone", "", declare("866", "\xa4\xa0"), "да"},
	{"rare page", "", declare("IBM775", "\x80"), "Ć"},
	{"EBCDIC", "", "\x4c\x6f\xa7\x94\x93\x40\x85\x95\x83\x96\x84\x89\x95\x87\x7e\x7f\x83\x97\xf5\xf0\xf0\x7f\x6f\x6e\x4f", `"cp500"?>!`},
}

func TestDocument(t *testing.T) {
	for _, d := range documents {
		if got := Document([]byte(d.data), d.contentType); !strings.HasSuffix(got, d.want) || strings.HasPrefix(got, bom) {
			t.Errorf("%s: got %q, want it to end in %q", d.name, got, d.want)
		}
	}
}

func TestWideEncodings(t *testing.T) {
	const want = "<a>é😀</a>"
	for i, w := range wideEncodings {
		data, err := w.encoding.NewEncoder().String(want)
		if err != nil {
			t.Fatal(err)
		}
		for _, mark := range []string{"", w.mark} {
			if got := Document([]byte(mark+data), "text/xml; charset=latin1"); got != want {
				t.Errorf("encoding %d with mark %q: got %q", i, mark, got)
			}
		}
	}
}

func TestTables(t *testing.T) {
	for alias := range aliases {
		if lookup(alias) == nil {
			t.Errorf("%s leads nowhere", alias)
		}
	}
	for _, page := range rarePages {
		if n := utf8.RuneCountInString(page.last); n != 128 && n != 256 {
			t.Errorf("%s has %d characters", page.names, n)
		}
	}
}

func TestHTML(t *testing.T) {
	for _, head := range []string{
		"<!-- <meta charset=latin1> --><META CHARSET=koi8-r>",
		`<meta name=x content="charset=latin1"><meta content="text/html; charset=koi8-r" http-equiv=Content-Type>`,
		"<script>" + strings.Repeat(" ", 5000) + "</script><meta charset='koi8-r'/>",
		declare("koi8-r", "<html>"),
	} {
		if got := HTML([]byte(head+"\xc4\xc1"), "text/html"); got != head+"да" {
			t.Errorf("got %.200q", got)
		}
	}
}

func TestText(t *testing.T) {
	for _, data := range []string{"é\nb\n", "\ufeffé\r\nb\r\n", "\xe9\rb\r", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00\n\x00"} {
		if got := Text([]byte(data)); got != "é\nb\n" {
			t.Errorf("%q gives %q", data, got)
		}
	}
}

func FuzzDocument(f *testing.F) {
	for _, d := range documents {
		f.Add([]byte(d.data), d.contentType)
	}
	f.Fuzz(func(t *testing.T, data []byte, contentType string) {
		for _, got := range []string{Document(data, contentType), HTML(data, contentType), Text(data)} {
			if !utf8.ValidString(got) || strings.HasPrefix(got, bom) {
				t.Fatalf("got %q", got)
			}
		}
	})
}

func BenchmarkDocument(b *testing.B) {
	data := []byte(declare("utf-8", strings.Repeat("<p>A line of mostly plain text, as a blog’s feed has it.</p>\n", 1400)))
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		Document(data, "application/atom+xml; charset=utf-8")
	}
}
