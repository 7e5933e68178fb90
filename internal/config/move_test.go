package config

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestMoveKeepsTheCommentOnTheHeader(t *testing.T) {
	file := filepath.Join(t.TempDir(), "config.ini")
	// The comment is in Latin-1, and repeats the address.
	const text = "[Planet]\r\nname = P\r\n\r\n[%s] ; Zo\xeb's, https://old.example/?tag[]=go\r\nname = Z\r\n%s"
	const from, to = "https://old.example/?tag[]=go", "https://new.example/feed"
	if err := os.WriteFile(file, fmt.Appendf(nil, text, from, ""), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := MoveSource([]string{file}, from, to, []string{from}); err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(file); string(got) != fmt.Sprintf(text, to, "formerly = "+from+"\r\n") {
		t.Errorf("got %q, %v", got, err)
	}
}
