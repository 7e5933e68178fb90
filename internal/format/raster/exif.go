package raster

import (
	"bytes"
	"encoding/binary"
)

// jpegExif returns a JPEG's Exif data, which a colour profile or the like may come before.
func jpegExif(jpeg []byte) []byte {
	const app1, startOfScan = 0xe1, 0xda
	for rest := jpeg[2:]; len(rest) >= 4 && rest[0] == 0xff && rest[1] != startOfScan; {
		if rest[1] == 0xff { // padding
			rest = rest[1:]
			continue
		}
		end := min(2+max(int(binary.BigEndian.Uint16(rest[2:])), 2), len(rest))
		if tiff, ok := bytes.CutPrefix(rest[4:end], []byte("Exif\x00\x00")); ok && rest[1] == app1 {
			return tiff
		}
		rest = rest[end:]
	}
	return nil
}

// pngExif returns a PNG's eXIf chunk. Browsers heed it only before the pixels.
func pngExif(png []byte) []byte {
	const signature, frame = 8, 12
	for rest := png[signature:]; len(rest) >= frame && string(rest[4:8]) != "IDAT"; {
		size := int(min(uint64(binary.BigEndian.Uint32(rest)), uint64(len(rest)-frame)))
		if string(rest[4:8]) == "eXIf" {
			return rest[8 : 8+size]
		}
		rest = rest[frame+size:]
	}
	return nil
}

// turnedBy returns the picture at the size that its Exif data has it shown.
func (p Picture) turnedBy(tiff []byte) Picture {
	if isTurned(tiff) {
		p.Width, p.Height = p.Height, p.Width
	}
	return p
}

// isTurned reports whether Exif data has a picture shown on its side, as a phone's portraits are.
func isTurned(tiff []byte) bool {
	const orientation, entrySize, firstTurned = 0x0112, 12, 5
	if len(tiff) < 8 {
		return false
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := tiff[min(uint64(order.Uint32(tiff[4:])), uint64(len(tiff)-2)):]
	for n, entry := order.Uint16(directory), directory[2:]; n > 0 && len(entry) >= entrySize; n, entry = n-1, entry[entrySize:] {
		if order.Uint16(entry) == orientation {
			return order.Uint16(entry[8:]) >= firstTurned
		}
	}
	return false
}
