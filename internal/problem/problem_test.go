package problem

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func codes(p Problem) string {
	return p.In(func(c Clause) string { return c.Code + "(" + strings.Join(c.Args, ",") + ")" })
}

func TestCodesSurviveWrappingAndStorage(t *testing.T) {
	root := Errorf("root", "%d of %.3q", 7, "letters")
	_, missing := os.Open(filepath.Join(t.TempDir(), "missing"))
	for want, err := range map[string]error{
		`root(7,"let")`:           fmt.Errorf("%w", root),
		`(): root(7,"let")`:       fmt.Errorf("a.xml: %w", root),
		`root(7,"let"): ()`:       fmt.Errorf("%w: detail", root),
		`outer(x): root(7,"let")`: Errorf("outer", "at %s: %w", "x", root),
		`root(7,"let"): inner(x)`: Errorf("inner", "%w: at %s", root, "x"),
		`()`:                      errors.New(root.Error()),
		`(): no_file()`:           missing,
	} {
		var stored Problem
		data, _ := json.Marshal(Of(err))
		if json.Unmarshal(data, &stored) != nil || codes(stored) != want || stored.Error() != err.Error() {
			t.Errorf("%q is stored as %s, want the codes %s", err, data, want)
		}
	}
	if !errors.Is(Errorf("outer", "outer: %w", root), root) {
		t.Error("the cause is lost")
	}
}

func TestMapReachesEveryText(t *testing.T) {
	p := New("moved", "moved to %s", "secret").And(Plain("secret"))
	data, _ := json.Marshal(p.Map(func(s string) string { return strings.ReplaceAll(s, "secret", "***") }))
	if strings.Contains(string(data), "secret") || p.Error() != "moved to secret; secret" || p[0].Args[0] != "secret" {
		t.Errorf("%q became %s", p, data)
	}
}
