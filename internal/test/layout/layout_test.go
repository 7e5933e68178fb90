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

var (
	code      = regexp.MustCompile("(?ms)^```.*?^```$|`[^`\n]+`")
	localLink = regexp.MustCompile(`(?:\]\(|<img src=")([^):#"]*)(?:#([^)]*))?[)"]`)
)

// TestLinksInTheManual follows every link that stays in the project. Each picture must be shown,
// and each page must be listed in its folder's README.
func TestLinksInTheManual(t *testing.T) {
	var files []string
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/guide/*.md", "docs/guide/pictures/*"} {
		found, _ := filepath.Glob(filepath.Join(root, pattern))
		if len(found) == 0 {
			t.Fatalf("nothing matches %s", pattern)
		}
		files = append(files, found...)
	}
	listed := map[string]bool{filepath.Join(root, "README.md"): true}
	for _, page := range files {
		if filepath.Ext(page) != ".md" {
			continue
		}
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range localLink.FindAllStringSubmatch(code.ReplaceAllString(string(text), ""), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(match[1], filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if match[2] != "" && !hasHeading(t, target, match[2]) {
				t.Errorf("%s: %s has no heading #%s", page, target, match[2])
			}
			if filepath.Ext(target) != ".md" || filepath.Base(target) == "README.md" || page == filepath.Join(filepath.Dir(target), "README.md") {
				listed[target] = true
			}
		}
	}
	for _, file := range files {
		if !listed[file] {
			t.Errorf("%s is not listed", file)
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
