package digest

import (
	"testing"
	"time"
)

func TestFieldsTellsValuesApart(t *testing.T) {
	type value struct {
		A, B   string
		List   []string
		Time   time.Time
		Next   *value
		Flag   bool
		Signed int
		Marks  uint16
	}
	seen := map[Sum]value{}
	for _, v := range []value{
		{}, {A: "x"}, {B: "x"}, {List: []string{""}}, {List: []string{"x"}}, {List: []string{"x", ""}}, {Time: time.Unix(1, 0)},
		{Time: time.Unix(1, 1)}, {Next: &value{}}, {Next: &value{A: "x"}}, {Flag: true}, {Signed: -1}, {Marks: 1},
	} {
		same := v
		if other, ok := seen[Fields(&v)]; ok || Fields(&v) != Fields(&same) {
			t.Errorf("%+v has the sum of %+v, or not its own", v, other)
		}
		seen[Fields(&v)] = v
	}
}
