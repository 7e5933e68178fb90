package filter

import (
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/internal/entry/program"
	"github.com/vesper-planet/vesper/internal/format/charset"
)

// A builtin stands in for one of Venus's bundled filters.
type builtin struct {
	make func(arguments) (step, error)
	// isVenus tells Venus's own file from an operator's script of the same name.
	isVenus func(source string) bool
}

var builtins = map[string]builtin{
	"excerpt.py":        {newExcerpt, needsVenus},
	"minhead.py":        {newMinhead, needsVenus},
	"regexp_sifter.py":  {newRegexpSifter, needsVenus},
	"xpath_sifter.py":   {newXPathSifter, needsVenus},
	"feedburner.sed":    {stripAd(feedburnerAd), onlyDeletes("/~a/")},
	"google_ad_map.sed": {stripAd(googleAd), onlyDeletes("google_ad_map")},
	"yahoo.sed":         {stripAd(yahooAd), onlyDeletes("Yahoo ad")},
}

func (b builtin) replaces(source []byte) bool { return b.isVenus(charset.Text(source)) }

var (
	// venusPython finds a print statement, or a module that came with Venus's Python 2.
	venusPython  = regexp.MustCompile(`(?m)^[ \t]*(print[ \t]+[^\s(=]|(import|from)\b[^#\n]*[ ,](planet|libxml2)\b)`)
	chosenPython = regexp.MustCompile(`^#!(?:\S*/env)? *(\S*python[23][\d.]*)`)
)

// needsVenus reports whether a script cannot be expected to run. One that asks for a version of
// Python that is installed is somebody's own work: Venus's files ask for none.
func needsVenus(source string) bool {
	if m := chosenPython.FindStringSubmatch(source); m != nil {
		if _, err := exec.LookPath(m[1]); err == nil {
			return false
		}
	}
	return venusPython.MatchString(source)
}

// onlyDeletes recognizes a sed script whose one command deletes an advertisement. It would run,
// but find nothing: it counts on the comments and the order of attributes in Venus's XML.
func onlyDeletes(marker string) func(string) bool {
	return func(source string) bool {
		command := strings.TrimSpace(source)
		return !strings.Contains(command, "\n") && strings.Contains(command, marker) &&
			strings.HasSuffix(strings.TrimSuffix(command, "g"), "||")
	}
}

// arguments may hold keys that a filter does not know, since [DEFAULT] feeds every section.
type arguments []program.Arg

func (args arguments) get(key string) (value string) {
	for _, arg := range args {
		if strings.EqualFold(arg.Key, key) {
			value = strings.TrimSpace(arg.Value)
		}
	}
	return value
}

func (args arguments) lines(key string) (lines []string) {
	for line := range strings.Lines(args.get(key)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// number returns a positive number.
func (args arguments) number(key string, otherwise int) (int, error) {
	value := args.get(key)
	if value == "" {
		return otherwise, nil
	}
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%s: %q is not a whole number above zero", key, value)
	}
	return n, nil
}
