package layout

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// TestUseFromOutside builds two examples in a module of their own, which can import nothing internal.
func TestUseFromOutside(t *testing.T) {
	project, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for _, name := range []string{"go.mod", "go.sum", "examples/build/main.go", "examples/list/main.go"} {
		data, err := os.ReadFile(filepath.Join(project, name))
		if err == nil {
			err = os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777)
		}
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), data, 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	vesper := strings.TrimSuffix(module, "/")
	goCommand(t, dir, "mod", "edit", "-module", "example.org/outside", "-require", vesper+"@v0.0.0", "-replace", vesper+"="+project)

	// The series began two weeks ago, so just one of its occurrences lies in the coming week.
	next := time.Now().UTC().AddDate(0, 0, 3)
	hosts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/club.ics":
			fmt.Fprintf(w, "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:club\nSUMMARY:Club night\nDTSTART:%s\nRRULE:FREQ=WEEKLY\nEND:VEVENT\nEND:VCALENDAR\n",
				next.AddDate(0, 0, -14).Format("20060102T150405Z"))
		case "/oak":
			fmt.Fprint(w, `<rss version="2.0"><channel><item><title>Oak</title><pubDate>13 Jun 2025 09:00 GMT</pubDate></item></channel></rss>`)
		default:
			fmt.Fprint(w, `<rss version="2.0"><channel><item><title>Ash</title><pubDate>14 Jun 2025 09:00 GMT</pubDate></item></channel></rss>`)
		}
	}))
	defer hosts.Close()

	goCommand(t, dir, "run", "./examples/build", hosts.URL+"/oak", hosts.URL+"/ash", hosts.URL+"/club.ics")
	if page, err := os.ReadFile(filepath.Join(dir, "output", "index.html")); !strings.Contains(string(page), "Oak") || !strings.Contains(string(page), "Ash") {
		t.Errorf("the front page lacks a post (%v)", err)
	}
	want := "2025-06-14 Ash\n2025-06-13 Oak\n" + next.Format(time.DateTime) + " Club night\n"
	if got := goCommand(t, dir, "run", "./examples/list"); got != want {
		t.Errorf("list printed %q, want %q", got, want)
	}
}

// TestNoInternalTypeIsExposed looks at every exported name, field and method of the public packages.
func TestNoInternalTypeIsExposed(t *testing.T) {
	exports := map[string]string{}
	for line := range strings.Lines(goCommand(t, root, "list", "-export", "-f", "{{.ImportPath}} {{.Export}}",
		"./atomstore", "./sanitize", "./spider", "./splice", "./splice/options", "./themes")) {
		pkg, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[pkg] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(pkg string) (io.ReadCloser, error) { return os.Open(exports[pkg]) })
	for path := range exports {
		pkg, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			for _, member := range exposed(pkg.Scope().Lookup(name)) {
				if text := types.ObjectString(member, nil); strings.Contains(text, "/internal/") || member.Pkg() != nil && strings.Contains(member.Pkg().Path(), "/internal/") {
					t.Errorf("%s.%s exposes %s", pkg.Name(), name, text)
				}
			}
		}
	}
}

// exposed returns an exported function or value itself, and a type's exported fields and methods.
func exposed(o types.Object) (members []types.Object) {
	if !o.Exported() {
		return nil
	}
	fields, isStruct := o.Type().Underlying().(*types.Struct)
	if _, isType := o.(*types.TypeName); !isType || !isStruct {
		members = append(members, o)
	} else {
		for field := range fields.Fields() {
			if field.Exported() {
				members = append(members, field)
			}
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(o.Type())).Methods() {
		if method.Obj().Exported() {
			members = append(members, method.Obj())
		}
	}
	return members
}
