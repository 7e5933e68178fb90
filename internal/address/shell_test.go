package address

import "testing"

func TestForShell(t *testing.T) {
	for address, want := range map[string]string{
		"https://a.example/feed.xml":     "https://a.example/feed.xml",
		"https://a.example/?a=1&b=$(rm)": "'https://a.example/?a=1&b=$(rm)'",
		"https://a.example/it's":         `'https://a.example/it'\''s'`,
	} {
		if got := ForShell(address); got != want {
			t.Errorf("%s, want %s", got, want)
		}
	}
}
