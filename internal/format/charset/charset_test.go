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
	{"no label", "", "<a>\x93caf\xe9\x94", "“café”"},
	{"unknown label", "", declare("klingon", "caf\xe9"), "café"},
	{"declaration after junk", "", "Warning: x\n<?xml version=\"1.0\" encoding = \"KOI8-R\"?>\xc4\xc1", "да"},
	{"quoted HTTP label", "text/xml;Charset='gb2312'", declare("utf-8", "\xd6\xd0\xce\xc4"), "中文"},
	{"HTTP outranks declaration", "text/xml; charset=\"iso-8859-2\"", declare("latin1", "\xb3"), "ł"},
	{"HTTP says UTF-8", "text/xml; charset=utf-8", declare("windows-1251", "\xe4\xe0"), "да"},
	{"HTTP says ASCII", "text/xml; charset=us-ascii", declare("latin2", "\xb3"), "ł"},
	{"server's default", "text/xml; charset=ISO-8859-1", declare("windows-1251", "\xe4\xe0"), "да"},
	{"UTF-8 as Latin-1", "text/xml; charset=latin1", declare("latin1", "é"), "?>é"},
	{"UTF-8 as GBK", "", declare("gbk", "中文"), "中文"},
	{"GB18030 as GB2312", "", declare("gb2312", "\xd6\xd0\x94\x39\xfc\x36"), "中😀"},
	{"8-bit as UTF-16", "text/xml; charset=utf-16", declare("utf-16", "caf\xe9"), "café"},
	{"a stray byte costs one character", "", declare("utf-8", "日本 it\x92s é"), "日本 it\ufffds é"},
	{"C1 controls", "", "\u0093a\u00a0\u0081\u0094", "“a\u00a0\u0081”"},
	{"Latin-1 as UTF-8", "", declare("utf-8", "caf\xe9"), "café"},
	{"ISO-2022-JP", "", declare("iso-2022-jp", "\x1b$BF|K\\\x1b(B"), "?>日本"},
	{"Python's spelling", "", declare("euc_kr", "\xb3\xe2"), "년"},
	{"number alone", "", declare("866", "\xa4\xa0"), "да"},
	{"a page that only IANA lists", "", declare("IBM852", "\x8f"), "Ć"},
}

func TestDocument(t *testing.T) {
	for _, d := range documents {
		if got := Document([]byte(d.data), d.contentType); !strings.HasSuffix(got, d.want) || strings.HasPrefix(got, "\ufeff") {
			t.Errorf("%s: got %q, want it to end in %q", d.name, got, d.want)
		}
	}
}

func TestOverride(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{"koi8-r", declare("windows-1251", "\xc4\xc1"), "да"},
		{"latin1", "\xc3\xa9", "Ã©"},
		{"utf-8", "caf\xe9", "caf\ufffd"},
		{"utf-16le", "{\x00}\x00", "{}"},
		{"koi8-r", "\ufeffé", "é"},
		{"", "\xe4\xe0", "да"},
	} {
		if got := Override(c.name).Document([]byte(c.data), "text/xml; charset=windows-1251"); !strings.HasSuffix(got, c.want) {
			t.Errorf("%q as %q: got %q, want it to end in %q", c.data, c.name, got, c.want)
		}
	}
}

func TestWideEncodings(t *testing.T) {
	const want = "<a>é😀</a>"
	for i, w := range marks {
		data, err := w.encoding.NewEncoder().String(want)
		if err != nil {
			t.Fatal(err)
		}
		for _, mark := range []string{"", w.bom} {
			if got := Document([]byte(mark+data), "text/xml; charset=latin1"); got != want {
				t.Errorf("encoding %d with mark %q: got %q", i, mark, got)
			}
		}
	}
}

func TestHTML(t *testing.T) {
	for _, head := range []string{
		"<!-- <meta charset=latin1> --><META CHARSET=koi8-r>",
		`<meta name=x content="charset=latin1"><meta content="text/html; charset=koi8-r" http-equiv=Content-Type>`,
		"<script>" + strings.Repeat(" ", 500) + "</script><meta charset='koi8-r'/>",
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
			if !utf8.ValidString(got) || strings.HasPrefix(got, "\ufeff") {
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
