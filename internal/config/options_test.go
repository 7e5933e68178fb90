package config

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestDocsListEveryOption(t *testing.T) {
	page, err := os.ReadFile("../../docs/config.md")
	if err != nil {
		t.Fatal(err)
	}
	code := regexp.MustCompile("`([^`]+)`")
	documented, inTable := map[string]string{}, false
	for line := range strings.Lines(string(page)) {
		cells := strings.Split(line, "|")
		inTable = len(cells) > 3 && (inTable || cells[1] == " Option ")
		if !inTable {
			continue
		}
		for _, name := range code.FindAllStringSubmatch(cells[1], -1) {
			documented[name[1]] = ""
			if fallback := code.FindStringSubmatch(cells[2]); fallback != nil {
				documented[name[1]] = fallback[1]
			}
		}
	}
	defaults := map[string]string{}
	for name, o := range options {
		defaults[name] = o.fallback
	}
	equal(t, documented, defaults)
}
