package theme

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/splice/internal/view"
)

// documented returns, for each heading of the manual, the names in the first column of its tables.
func documented(t *testing.T) map[string][]string {
	t.Helper()
	var manual []byte
	for _, page := range []string{"themes.md", "templates.md"} {
		text, err := os.ReadFile("../../../docs/" + page)
		if err != nil {
			t.Fatal(err)
		}
		manual = append(manual, text...)
	}
	name := regexp.MustCompile("`([^` ]+)[^`]*`")
	names, heading := map[string][]string{}, ""
	for line := range strings.Lines(string(manual)) {
		if strings.HasPrefix(line, "##") {
			heading = strings.Trim(line, "# \r\n")
		} else if strings.HasPrefix(line, "|") {
			for _, match := range name.FindAllStringSubmatch(strings.Split(line, "|")[1], -1) {
				names[heading] = append(names[heading], match[1])
			}
		}
	}
	return names
}

// contract adds the fields and methods of a type, and of every view type that it leads to.
func contract(names map[string][]string, typ reflect.Type) {
	for typ.Kind() == reflect.Pointer || typ.Kind() == reflect.Slice {
		typ = typ.Elem()
	}
	if typ.PkgPath() != reflect.TypeFor[view.Page]().PkgPath() || names[typ.Name()] != nil {
		return
	}
	for field := range typ.Fields() {
		if !field.Anonymous && field.IsExported() {
			names[typ.Name()] = append(names[typ.Name()], field.Name)
			contract(names, field.Type)
		}
	}
	for method := range reflect.PointerTo(typ).Methods() {
		names[typ.Name()] = append(names[typ.Name()], method.Name)
		contract(names, method.Type.Out(0))
	}
}

func TestManualListsTheWholeContract(t *testing.T) {
	th := load(t, Options{})
	want := map[string][]string{"Page templates": th.names(pageFile), "Parts": th.names(partFile)}
	for name := range th.funcs() {
		want["Functions"] = append(want["Functions"], name)
	}
	for key := range th.words.text {
		if strings.HasSuffix(key, formatSuffix) {
			want["Words and dates"] = append(want["Words and dates"], key)
		}
	}
	contract(want, reflect.TypeFor[view.Page]())

	got := documented(t)
	for heading, names := range want {
		slices.Sort(names)
		slices.Sort(got[heading])
		if diff := cmp.Diff(names, got[heading]); diff != "" {
			t.Errorf("the manual's section %s (-code +manual):\n%s", heading, diff)
		}
	}
}
