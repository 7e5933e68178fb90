package address

import (
	"net/url"
	"path"
	"path/filepath"
	"strings"
)

// OfFile returns the file: address of an absolute path.
func OfFile(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

var mediaByEnding = map[string]string{
	".jpg": "image", ".jpeg": "image", ".png": "image", ".gif": "image", ".webp": "image", ".avif": "image",
	".mp3": "audio", ".m4a": "audio", ".ogg": "audio", ".oga": "audio", ".opus": "audio", ".flac": "audio", ".wav": "audio",
	".mp4": "video", ".m4v": "video", ".webm": "video", ".ogv": "video", ".mov": "video",
}

// Medium returns what kind of file an address leads to, such as "image", "audio" or "video": the
// first part of its media type, or if it states none, what its ending says. That may be "".
func Medium(address, mediaType string) string {
	if major, _, _ := strings.Cut(strings.TrimSpace(mediaType), "/"); major != "" {
		return strings.ToLower(major)
	}
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	return mediaByEnding[strings.ToLower(path.Ext(address))]
}
