// Package layout tests the shape of the project: what may import what, what is exported,
// and that the manual's links lead somewhere.
package layout

import (
	"cmp"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	root   = "../../.."
	module = "github.com/vesper-planet/vesper/"
)

func goCommand(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	var remarks strings.Builder // on a new machine, the modules that go downloads
	cmd.Dir, cmd.Stderr = dir, &remarks
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s%s", strings.Join(args, " "), err, out, &remarks)
	}
	return string(out)
}

func TestLinksInTheManual(t *testing.T) {
	pages, _ := filepath.Glob(root + "/docs/*.md")
	readme, err := os.ReadFile(root + "/README.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("no manual: %v", err)
	}
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, page := range append(pages, root+"/README.md") {
		if name := filepath.Base(page); name != "README.md" && !strings.Contains(string(readme), "(docs/"+name+")") {
			t.Errorf("the README does not list %s", name)
		}
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range link.FindAllStringSubmatch(string(text), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(match[1], filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if match[2] != "" && !hasHeading(t, target, match[2]) {
				t.Errorf("%s: %s has no heading #%s", page, target, match[2])
			}
		}
	}
}

func hasHeading(t *testing.T, page, anchor string) bool {
	t.Helper()
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	plain := regexp.MustCompile(`[^\w\n #-]`).ReplaceAllString(strings.ToLower(string(text)), "")
	return regexp.MustCompile(`(?m)^#+-` + regexp.QuoteMeta(anchor) + `$`).MatchString(strings.ReplaceAll(plain, " ", "-"))
}

func TestArchitectureNamesWhatThereIs(t *testing.T) {
	text, err := os.ReadFile(root + "/docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	named := map[string]bool{}
	for _, match := range regexp.MustCompile("`([^`\n]+)`").FindAllStringSubmatch(string(text), -1) {
		name := match[1]
		named[path.Base(name)] = true
		if top, _, isPath := strings.Cut(name, "/"); isPath && slices.Contains([]string{"atomstore", "cmd", "internal", "spider", "splice", "themes"}, top) {
			if _, err := os.Stat(filepath.Join(root, name)); err != nil {
				t.Error(err)
			}
		}
	}
	for pkg := range dependencies(t) {
		if !named[path.Base(pkg)] && !within(pkg, "examples") && !strings.HasPrefix(pkg, "internal/test/bench/") {
			t.Errorf("%s is not named", pkg)
		}
	}
}
