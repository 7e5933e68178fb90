package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestCommandWords(t *testing.T) {
	for line, want := range map[string]string{
		`go a  "b c" --d='e "f"' C:\g # a comment`: `["go" "a" "b c" "--d=e \"f\"" "C:\\g"] <nil>`,
		`go ">" ""`:    `["go" ">" ""] <nil>`,
		``:             `[] <nil>`,
		`go "a`:        "quote is not closed",
		`go | tee log`: "without a shell",
		`go >>log`:     "without a shell",
	} {
		words, err := command(newLoader(&layout{}), value{text: line})
		if got := fmt.Sprintf("%q %v", words, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestTemplatesDoNotSeeTheCommand(t *testing.T) {
	c := loadText(t, head+"announce_command = go https://chat.example/hooks/s3cret\n[https://a.example/feed]\n")
	if seen := fmt.Sprint(c.Planet.Options, c.Sources[0].Options); len(c.Planet.AnnounceCommand) != 2 || strings.Contains(seen, "s3cret") {
		t.Errorf("command %q, options %s", c.Planet.AnnounceCommand, seen)
	}
}
