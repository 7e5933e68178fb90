package layout

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "add newly exported names to "+apiFile)

// apiFile lists what other programs may rely on. Lines are added to it, and never changed or removed.
const apiFile = "testdata/api.txt"

var publicPackages = []string{"atomstore", "sanitize", "spider", "splice", "themes"}

func TestExportedAPI(t *testing.T) {
	data, err := os.ReadFile(apiFile)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	exported := exportedAPI(t)
	for _, line := range promised {
		if !slices.Contains(exported, line) {
			t.Errorf("promised, and no longer exported: %s", line)
		}
	}
	for _, line := range exported {
		if !slices.Contains(promised, line) {
			promised = append(promised, line)
			if !*update {
				t.Errorf("exported, and not listed (-update makes it a promise): %s", line)
			}
		}
	}
	if *update {
		slices.Sort(promised)
		if err := os.WriteFile(apiFile, []byte(strings.Join(promised, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// exportedAPI returns a line for each exported name, field and method, from the compiler's export data.
func exportedAPI(t *testing.T) (lines []string) {
	load := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(strings.TrimSpace(goCommand(t, root, "list", "-export", "-f", "{{.Export}}", path)))
	})
	for _, name := range publicPackages {
		pkg, err := load.Import(module + name)
		if err != nil {
			t.Fatal(err)
		}
		for _, id := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(id); object.Exported() {
				lines = append(lines, describe(name+"."+id, object)...)
			}
		}
	}
	return lines
}

func describe(name string, object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("%s const %s = %s", name, typeText(object.Type()), object.Val().ExactString())}
	case *types.TypeName:
		return describeType(name, object)
	default:
		return []string{name + " " + typeText(object.Type())}
	}
}

func describeType(name string, object *types.TypeName) []string {
	if object.IsAlias() {
		return []string{name + " = " + typeText(types.Unalias(object.Type()))}
	}
	lines := []string{name + " type " + typeText(object.Type().Underlying())}
	if fields, ok := object.Type().Underlying().(*types.Struct); ok {
		lines[0] = name + " type struct"
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, name+"."+field.Name()+" "+typeText(field.Type()))
			}
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, name+"."+method.Obj().Name()+" method "+typeText(method.Type()))
		}
	}
	return lines
}

var internalType = regexp.MustCompile(`<internal>\.\w+`)

// typeText leaves out what no caller can depend on: the names of parameters and of internal types.
func typeText(t types.Type) string {
	if f, ok := t.(*types.Signature); ok {
		t = types.NewSignatureType(nil, nil, nil, unnamed(f.Params()), unnamed(f.Results()), f.Variadic())
	}
	return internalType.ReplaceAllString(types.TypeString(t, func(p *types.Package) string {
		if strings.Contains(p.Path(), "/internal/") {
			return "<internal>"
		}
		return p.Name()
	}), "<internal>")
}

func unnamed(tuple *types.Tuple) *types.Tuple {
	var vars []*types.Var
	for v := range tuple.Variables() {
		vars = append(vars, types.NewParam(token.NoPos, nil, "", v.Type()))
	}
	return types.NewTuple(vars...)
}
