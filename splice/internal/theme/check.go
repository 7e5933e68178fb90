package theme

import (
	"io"
	"slices"
)

// Check returns every fault that it can find in the templates, each once. It renders made-up
// pages, since a misspelt field shows only when it is reached.
func (t *Theme) Check() []error {
	var faults []error
	add := func(err error) {
		if err != nil && !slices.ContainsFunc(faults, func(e error) bool { return e.Error() == err.Error() }) {
			faults = append(faults, err)
		}
	}
	// Rendering stops at the first file that does not parse, and would hide the others.
	for _, path := range slices.Concat(t.names(partFile), t.names(pageFile)) {
		_, err := t.parseFile(path, path)
		add(err)
	}
	for _, path := range t.names(pageFile) {
		kinds := pageKinds[path]
		if kinds == nil {
			kinds = pageKinds["index.html"]
		}
		for _, kind := range kinds {
			for _, page := range samplePages(kind) {
				add(t.Render(io.Discard, path, page))
			}
		}
	}
	return faults
}
