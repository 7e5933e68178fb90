package site

import (
	"regexp"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

var (
	webAddress = regexp.MustCompile(`(?i)\b(?:https?|webcals?)://[^\s"]*[^\s":;,.)]`)
	// localFolders matches a path up to its last name.
	localFolders = regexp.MustCompile(`(^|[\s"'(=])(?:file:|[A-Za-z]:|~|\.\.?)?[/\\](?:[^\s"':]*[/\\])?`)
	// filterFault matches the error of package filter, which goes on with whatever the program printed.
	filterFault = regexp.MustCompile(`(?s)(^|[:;] )filter \S+: .*`)
)

// publicProblem is publicMessage for a problem with codes.
func publicProblem(p problem.Problem, source *catalog.Source) problem.Problem {
	return p.Map(func(text string) string { return publicMessage(text, source) })
}

// publicMessage returns what status says of a source, less what is for the operator alone:
// a filter's output, the machine's folders, addresses that hold a key, and e-mail addresses.
func publicMessage(message string, source *catalog.Source) string {
	if strings.Contains(message, "filter ") {
		message = filterFault.ReplaceAllString(message, "${1}a filter failed")
	}
	if !strings.ContainsAny(message, `/\@`) {
		return source.WithoutKey(message)
	}
	if i := strings.LastIndexAny(source.CurrentAddress(), `/\`); i > 0 && !address.IsWeb(source.CurrentAddress()) {
		message = strings.ReplaceAll(message, strings.TrimPrefix(source.CurrentAddress()[:i+1], "file://"), "")
	}
	message = webAddress.ReplaceAllStringFunc(message, func(a string) string {
		if source.Publishable(a) == "" || !source.Public && address.IsPrivate(a) {
			return address.Site(a)
		}
		return a
	})
	return address.WithoutEmail(localFolders.ReplaceAllString(source.WithoutKey(message), "$1"))
}
