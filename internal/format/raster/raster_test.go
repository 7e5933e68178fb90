package raster

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"strings"
	"testing"
)

func encoded(t *testing.T, encode func(io.Writer, image.Image) error) string {
	t.Helper()
	var b bytes.Buffer
	if err := encode(&b, image.NewGray(image.Rect(0, 0, 3, 2))); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestIdentify(t *testing.T) {
	photo := encoded(t, func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) })
	exif := func(orientation string) string {
		return photo[:2] + "\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + orientation + "\x00\x00\x00\x00\x00\x00" + photo[2:]
	}
	drawing, profile := encoded(t, png.Encode), "\xff\xe2\x20\x02"+strings.Repeat("p", 0x2000)
	chunk := "eXIf" + exif("\x08")[12:38]
	chunk = "\x00\x00\x00\x1a" + chunk + string(binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE([]byte(chunk))))
	const avif = "\x00\x00\x00\x10ftypavif\x00\x00\x00\x00" + "\x00\x00\x00\x14ispe\x00\x00\x00\x00\x00\x00\x00\x03\x00\x00\x00\x02"
	for name, c := range map[string]struct {
		data string
		want Picture
		err  error
	}{
		"PNG":          {data: encoded(t, png.Encode), want: Picture{"png", 3, 2}},
		"GIF":          {data: encoded(t, func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) }), want: Picture{"gif", 3, 2}},
		"JPEG":         {data: photo, want: Picture{"jpg", 3, 2}},
		"upright JPEG": {data: exif("\x01"), want: Picture{"jpg", 3, 2}},
		"turned JPEG":  {data: exif("\x06"), want: Picture{"jpg", 2, 3}},
		"late Exif":    {data: photo[:2] + profile + exif("\x06")[2:], want: Picture{"jpg", 2, 3}},
		"turned PNG":   {data: drawing[:33] + chunk + drawing[33:], want: Picture{"png", 2, 3}},
		"WebP":         {data: "RIFF\x12\x00\x00\x00WEBPVP8L\x05\x00\x00\x00\x2f\x02\x40\x00\x00\x00", want: Picture{"webp", 3, 2}},
		"AVIF":         {data: avif, want: Picture{"avif", 3, 2}},
		"turned AVIF":  {data: avif + "\x00\x00\x00\x09irot\x01", want: Picture{"avif", 2, 3}},
		"ICO":          {data: "\x00\x00\x01\x00\x01\x00\x00\x00\x00\x00\x01\x00\x20\x00\x01\x00\x00\x00\x16\x00\x00\x00x", want: Picture{"ico", 256, 256}},
		"SVG":          {data: `<svg xmlns="http://www.w3.org/2000/svg" width="3" height="2"/>`, err: ErrNotRaster},
		"HTML":         {data: "GIF <html>", err: ErrNotRaster},
		"huge":         {data: "GIF89a\xff\xff\xff\xff\x00\x00\x00", err: ErrTooLarge},
	} {
		if got, err := Identify([]byte(c.data)); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %v and %v, want %v and %v", name, got, err, c.want, c.err)
		}
		for cut := range min(len(c.data), 64) {
			if got, err := Identify([]byte(c.data[:cut])); err == nil && got.Extension != c.want.Extension {
				t.Errorf("%s, cut at %d: got %v", name, cut, got)
			}
		}
	}
}
