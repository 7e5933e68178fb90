package splice

import (
	"os"

	"github.com/vesper-planet/vesper/splice/internal/output"
)

// folder describes the output folder, and what a build must leave alone there.
func (s *Splicer) folder(sources []Source) output.Folder {
	f := output.Folder{Dir: s.options.OutputDir}
	if len(s.venus.Templates) > 0 {
		f.FirstTemplate = s.venus.Templates[0].Output
	}
	f.Inputs = func() (inputs []string) {
		for _, file := range s.Inputs() { // some were only looked for
			if info, err := os.Stat(file); err == nil && !info.IsDir() {
				inputs = append(inputs, file)
			}
		}
		inputs = append(inputs, s.spec.Inputs...)
		for _, source := range sources {
			for _, path := range []string{source.File, source.Folder} {
				if path != "" {
					inputs = append(inputs, path)
				}
			}
		}
		return inputs
	}
	return f
}
