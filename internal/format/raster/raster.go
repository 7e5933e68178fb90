// Package raster tells from its bytes whether a file is a raster picture, and of what size.
package raster

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	_ "image/gif" // for image.DecodeConfig, like the next four
	_ "image/jpeg"
	_ "image/png"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/webp"
)

// maxPixels is more than a camera takes. A small file can claim enough to stall a browser.
const maxPixels = 120_000_000

// Errors of Identify.
var (
	ErrNotRaster = errors.New("not a PNG, JPEG, GIF, WebP, AVIF, BMP or ICO picture")
	ErrTooLarge  = errors.New("more than 120 million pixels")
)

// A Picture has the size at which a browser shows it.
type Picture struct {
	// Extension is the usual ending of a file name, without the dot.
	Extension     string
	Width, Height int
}

// Identify reads only the picture's header.
func Identify(data []byte) (Picture, error) {
	var p Picture
	switch config, format, err := image.DecodeConfig(bytes.NewReader(data)); {
	case err == nil && format == "jpeg":
		p = Picture{"jpg", config.Width, config.Height}.turnedBy(jpegExif(data))
	case err == nil && format == "png":
		p = Picture{format, config.Width, config.Height}.turnedBy(pngExif(data))
	case err == nil:
		p = Picture{format, config.Width, config.Height}
	case bytes.HasPrefix(data, []byte("\x00\x00\x01\x00")):
		p = icon(data)
	default:
		p = avif(data)
	}
	switch {
	case p.Width <= 0 || p.Height <= 0:
		return Picture{}, ErrNotRaster
	case p.Width > maxPixels/p.Height:
		return Picture{}, ErrTooLarge
	}
	return p, nil
}

// icon returns the largest of the sizes that a favicon holds.
func icon(data []byte) (p Picture) {
	const header, entrySize = 6, 16
	if len(data) < header {
		return p
	}
	for i := range int(binary.LittleEndian.Uint16(data[4:])) {
		entry := data[min(header+i*entrySize, len(data)):]
		if len(entry) < entrySize || uint64(binary.LittleEndian.Uint32(entry[8:]))+uint64(binary.LittleEndian.Uint32(entry[12:])) > uint64(len(data)) {
			return Picture{}
		}
		if width, height := int(entry[0]-1)+1, int(entry[1]-1)+1; width > p.Width { // 0 stands for 256
			p = Picture{"ico", width, height}
		}
	}
	return p
}

// avif returns the largest extent that the header states, since the others are of tiles and thumbnails.
func avif(data []byte) (p Picture) {
	if len(data) < 12 || string(data[4:11]) != "ftypavi" {
		return p
	}
	header, _, _ := bytes.Cut(data, []byte("mdat"))
	for _, box := range bytes.Split(header, []byte("\x00\x00\x00\x14ispe"))[1:] {
		if len(box) >= 12 && int(binary.BigEndian.Uint32(box[4:])) > p.Width {
			p = Picture{"avif", int(binary.BigEndian.Uint32(box[4:])), int(binary.BigEndian.Uint32(box[8:]))}
		}
	}
	if _, quarters, _ := bytes.Cut(header, []byte("\x00\x00\x00\x09irot")); len(quarters) > 0 && quarters[0]&1 == 1 {
		p.Width, p.Height = p.Height, p.Width
	}
	return p
}
