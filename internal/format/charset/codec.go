package charset

import (
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
)

// A codec is an encoding other than UTF-8. One of its fields is set.
type codec struct {
	single *[256]rune
	multi  encoding.Encoding
}

// western is windows-1252, which is also what Latin-1 means in practice.
var western = singleByte(charmap.Windows1252)

func singleByte(m *charmap.Charmap) *codec {
	var table [256]rune
	for i := range table {
		table[i] = m.DecodeByte(byte(i))
		if table[i] == utf8.RuneError && i >= 0x80 && i < 0xA0 {
			table[i] = rune(i)
		}
	}
	return &codec{single: &table}
}

func (c *codec) decode(data []byte) string {
	if c.multi != nil {
		// These decoders put U+FFFD for what they cannot read, and do not fail.
		text, _ := c.multi.NewDecoder().Bytes(data)
		return string(text)
	}
	var out strings.Builder
	out.Grow(len(data) + len(data)/4)
	for _, b := range data {
		out.WriteRune(c.single[b])
	}
	return out.String()
}

// aliases holds the names that Python, Java and Windows use and the web's registries lack.
// Keys have no punctuation.
var aliases = map[string]string{
	"932": "shift_jis", "cp932": "shift_jis", "mskanji": "shift_jis", "shiftjis": "shift_jis", "sjis": "shift_jis",
	"shiftjis2004": "shift_jis", "shiftjisx0213": "shift_jis", "sjiswin": "shift_jis",
	"eucjp": "euc-jp", "ujis": "euc-jp", "eucjis2004": "euc-jp", "eucjisx0213": "euc-jp", "eucjpwin": "euc-jp",
	"jis": "iso-2022-jp", "iso2022jp": "iso-2022-jp", "iso2022jp1": "iso-2022-jp", "iso2022jp2": "iso-2022-jp",
	"936": "gb18030", "cp936": "gb18030", "ms936": "gb18030", "euccn": "gb18030", "gb2312": "gb18030",
	"gbk": "gb18030", "gb231280": "gb18030", "gb23121980": "gb18030", "gb180302000": "gb18030",
	"hz": "hz-gb-2312", "hzgb2312": "hz-gb-2312",
	"949": "euc-kr", "cp949": "euc-kr", "ms949": "euc-kr", "uhc": "euc-kr", "euckr": "euc-kr", "ksx1001": "euc-kr",
	"950": "big5", "cp950": "big5", "ms950": "big5", "big5tw": "big5", "big5hkscs": "big5",
	"874": "windows-874", "cp874": "windows-874", "tis620": "windows-874", "thai": "windows-874",
	"macroman": "macintosh", "maccyrillic": "x-mac-cyrillic", "koi8r": "koi8-r", "koi8u": "koi8-u",
	"latin": "latin1", "8859": "latin1", "ansi": "latin1", "latin7": "iso-8859-13", "l7": "iso-8859-13",
	"msansi": "latin1", "msee": "cp1250", "mscyrl": "cp1251", "msgreek": "cp1253", "msturk": "cp1254",
	"mshebr": "cp1255", "msarab": "cp1256", "winbaltrim": "cp1257", "iso885916": "iso-8859-16",
	"latin9": "iso-8859-15", "858": "ibm00858", "cp858": "ibm00858", "ibm858": "ibm00858",
	"037": "ibm037", "ibm039": "ibm037", "1140": "ibm01140", "cp1140": "ibm01140", "ibm1140": "ibm01140", "cp1047": "ibm1047",
}

// lookup returns the codec that a label names. It returns nil for an unknown label, and for
// ASCII and the forms of Unicode, which the bytes show better than a label does.
func lookup(label string) *codec {
	label = strings.ToLower(strings.TrimSpace(label))
	key := strings.Map(func(r rune) rune {
		if strings.ContainsRune("-_ .:", r) {
			return -1
		}
		return r
	}, label)
	if key == "" || strings.HasPrefix(key, "utf") || strings.HasSuffix(key, "ascii") {
		return nil
	}
	if c := rarePage(key); c != nil {
		return c
	}
	number := strings.TrimLeft(key, "abcdefghijklmnopqrstuvwxyz")
	for _, name := range [...]string{aliases[key], label, strings.ReplaceAll(label, "_", "-"), key, "windows-" + number, "cp" + number} {
		e, err := htmlindex.Get(name)
		if err != nil || e == encoding.Replacement {
			e, _ = ianaindex.IANA.Encoding(name)
		}
		if e != nil {
			return codecOf(e)
		}
	}
	return nil
}

var singleBytes sync.Map // *charmap.Charmap to *codec

func codecOf(e encoding.Encoding) *codec {
	name, _ := htmlindex.Name(e)
	switch name {
	case "windows-1252":
		return western
	case "iso-8859-8-i":
		e = charmap.ISO8859_8
	case "utf-8", "utf-16le", "utf-16be", "x-user-defined":
		return nil
	}
	m, ok := e.(*charmap.Charmap)
	if !ok {
		return &codec{multi: e}
	}
	c, ok := singleBytes.Load(m)
	if !ok {
		c, _ = singleBytes.LoadOrStore(m, singleByte(m))
	}
	return c.(*codec)
}

// ebcdicStart is "<?xm" in every EBCDIC code page.
var ebcdicStart = []byte("\x4c\x6f\xa7\x94")

func decodeEBCDIC(data []byte) string {
	c := lookup("ibm037")
	head := c.decode(data[:min(len(data), headSize)])
	if declared := lookup(xmlLabel([]byte(head))); declared != nil && declared.decode(ebcdicStart) == "<?xm" {
		c = declared
	}
	return strings.ReplaceAll(c.decode(data), "\u0085", "\n")
}
