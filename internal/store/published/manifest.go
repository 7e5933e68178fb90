package published

import (
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"
)

// ManifestPrefix starts the name of each output folder's manifest. That has a line for each file,
// of three numbers and its path. One that is lost costs a full rendering.
const ManifestPrefix = "site-"

const blindMark = "?"

// BlindPath returns what stands for a path in a manifest that has been blinded.
func BlindPath(path string) string {
	if strings.HasPrefix(path, blindMark) {
		return path
	}
	return fmt.Sprintf("%s%016x", blindMark, xxh3.HashString(path))
}

// BlindManifest returns a manifest with hashes for its paths, which may hold a post's tag or author.
// It spares the next build as much as before. A damaged line is left out.
func BlindManifest(text []byte) []byte {
	blinded := make([]byte, 0, len(text))
	for line := range strings.Lines(string(text)) {
		if fields := strings.SplitN(strings.TrimRight(line, "\r\n"), " ", 4); len(fields) == 4 {
			fields[3] = BlindPath(fields[3])
			blinded = append(append(blinded, strings.Join(fields, " ")...), '\n')
		}
	}
	return blinded
}
