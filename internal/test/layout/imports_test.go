package layout

import (
	"slices"
	"strings"
	"testing"
)

type layer struct {
	name  string
	trees []string
}

// layers are in order from the top. A package may depend on its own layer and on those below.
var layers = []layer{
	{"the commands and the test rigs", []string{"cmd", "examples", "internal/test"}},
	{"the server", []string{"internal/serve"}},
	{"the application", []string{"internal/planet", "internal/venus/migrate", "internal/config"}},
	{"the phases", []string{"spider", "splice"}},
	{"the selection", []string{"internal/selection"}},
	{"the phases' parts", []string{"internal/entry", "internal/transport", "internal/venus/sitespec", "internal/venus/venusxml"}},
	{"the store and the formats", []string{"internal/store", "atomstore", "internal/format", "internal/entry/batch", "internal/entry/match", "splice/options"}},
	{"the bottom", []string{"sanitize", "themes", "internal/address", "internal/digest", "internal/inside", "internal/parallel", "internal/problem", "internal/version"}},
}

// forbidden lists what a tree of packages may not reach, though the layers would allow it.
var forbidden = map[string][]string{
	"sanitize":  {"internal", "themes"},
	"themes":    {"internal"},
	"atomstore": {"net/http", "html/template", "internal/store/state", "themes"},
	"spider":    {"splice", "themes", "html/template", "internal/selection/catalog"},
	"splice":    {"spider", "internal/entry/filter"},

	"internal/config":        {"net/http", "spider", "splice", "internal/planet"},
	"internal/store":         {"net/http"},
	"internal/venus/migrate": {"spider", "splice"},
}

func within(pkg, tree string) bool { return pkg == tree || strings.HasPrefix(pkg, tree+"/") }

func withinAny(pkg string, trees []string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool { return within(pkg, tree) })
}

// layerOf returns the lowest layer that names a package, or -1 if none does.
func layerOf(pkg string) int {
	for i, l := range slices.Backward(layers) {
		if withinAny(pkg, l.trees) {
			return i
		}
	}
	return -1
}

// dependencies returns all that each of the module's packages imports, directly or through others.
func dependencies(t *testing.T) map[string][]string {
	all := map[string][]string{}
	for line := range strings.Lines(goCommand(t, root, "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")) {
		line = strings.ReplaceAll(line, " internal/", " std/internal/")
		packages := strings.Fields(strings.ReplaceAll(line, module, ""))
		all[packages[0]] = packages[1:]
	}
	return all
}

func TestImportsRunOneWay(t *testing.T) {
	all := dependencies(t)
	for pkg, deps := range all {
		own := layerOf(pkg)
		if own < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, dep := range deps {
			if other := layerOf(dep); 0 <= other && other < own {
				t.Errorf("%s (%s) depends on %s (%s)", pkg, layers[own].name, dep, layers[other].name)
			}
			for tree, banned := range forbidden {
				if within(pkg, tree) && withinAny(dep, banned) && dep != "splice/options" { // which is only types
					t.Errorf("%s depends on %s", pkg, dep)
				}
			}
		}
	}

	// A rule about a package that has moved would pass for nothing.
	var named []string
	for tree, banned := range forbidden {
		named = append(append(named, tree), banned...)
	}
	for pkg, deps := range all {
		named = slices.DeleteFunc(named, func(tree string) bool { return within(pkg, tree) || slices.Contains(deps, tree) })
	}
	if len(named) > 0 {
		t.Errorf("the rules name %v, which the project neither has nor uses", named)
	}
}
