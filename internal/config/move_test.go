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
	if err := MoveSource([]string{file}, from, to, []string{from}, ""); err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(file); string(got) != fmt.Sprintf(text, to, "formerly = "+from+"\r\n") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRemovedSectionComesBackInEveryKindOfFile(t *testing.T) {
	for name, text := range map[string]string{
		"Latin-1": "[Planet]\r\nname = P\r\n\r\n[http://jo:pw@a/]\r\nname = Zo\xeb\r\n",
		"UTF-8":   "\ufeff[Planet]\nname = Ü\n\n[http://a/] ; hers\n  name = Zoë\n  exclude =\n    x\n",
		"Pluto":   "title = P\n\n[zoe]\n  title = Zoë\n  feed = http://a/\n",
	} {
		files := []string{filepath.Join(t.TempDir(), "config.ini")}
		must(t, os.WriteFile(files[0], []byte(text), 0o600))
		must(t, SetAside(files, "http://a/"))
		removed, err := ListRemoved(files)
		if info, _ := os.Stat(removedFile(files[0])); err != nil || len(removed) != 1 || removed[0].Name != "Zoë" || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v, %v", name, removed, info.Mode(), err)
		}
		must(t, PutBack(files, "http://a/"))
		if got, _ := os.ReadFile(files[0]); string(got) != text {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
