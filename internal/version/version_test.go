package version

import "testing"

func TestUserAgentIsOneASCIIComment(t *testing.T) {
	for _, c := range []struct{ name, link, want string }{
		{"", "", "+" + Home},
		{"Planet Wood", "https://wood.example/", "Planet Wood; +https://wood.example/"},
		{"Planète :)\n\\", "https://wood.example/(é", "Plan%C3%A8te :]%0A%5C; +https://wood.example/%28%C3%A9"},
	} {
		if got, want := UserAgent(c.name, c.link), "Vesper/"+Number()+" ("+c.want+")"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
