package main

import (
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// unescapeFile is "unescape FILE": it turns each \xNN in a file into that byte.
func unescapeFile(ts *testscript.TestScript, _ bool, args []string) {
	text := regexp.MustCompile(`\\x[0-9a-f]{2}`).ReplaceAllStringFunc(ts.ReadFile(args[0]), func(escape string) string {
		b, err := strconv.ParseUint(escape[2:], 16, 8)
		ts.Check(err)
		return string([]byte{byte(b)})
	})
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}

// checkAnchors is "anchors PAGE": no id occurs twice, and a link to a fragment from within a post
// leads to that same post.
func checkAnchors(ts *testscript.TestScript, _ bool, args []string) {
	page, seen := ts.ReadFile(args[0]), map[string]bool{}
	for _, id := range regexp.MustCompile(` id="[^"]*"`).FindAllString(page, -1) {
		if seen[id] {
			ts.Fatalf("%s occurs twice", id)
		}
		seen[id] = true
	}
	fragment := regexp.MustCompile(`href="#([^"]*)"`)
	for _, post := range regexp.MustCompile(`(?s)<article.*?</article>`).FindAllString(page, -1) {
		for _, link := range fragment.FindAllStringSubmatch(post, -1) {
			if !strings.Contains(post, ` id="`+link[1]+`"`) {
				ts.Fatalf("%s leads out of its post", link[0])
			}
		}
	}
}

// setLogin is "login NAME USER:PASSWORD": it sets a variable to $URL with that user part.
func setLogin(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strings.Replace(ts.Getenv("URL"), "://", "://"+args[1]+"@", 1))
}
