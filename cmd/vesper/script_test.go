package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/vesper-planet/vesper/internal/test/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"vesper": main})
}

// TestScripts runs each file in testdata/script in a fresh folder. Besides testscript's own
// commands, scripts have those in scriptCommands, and the condition [has:PROGRAM], which under
// CI is always true, so that a missing program fails the script there instead of skipping it.
//
// The scripts start the command thousands of times, so only every fourth has it under the race detector.
func TestScripts(t *testing.T) {
	plain := ""
	if testenv.HasRaceDetector() {
		plain = filepath.Dir(testenv.Binary(t))
	}
	testscript.Run(t, testscript.Params{
		Dir:  filepath.Join("testdata", "script"),
		Cmds: scriptCommands,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			if plain != "" && crc32.ChecksumIEEE([]byte(filepath.Base(env.WorkDir)))%4 != 0 {
				env.Setenv("PATH", plain+string(filepath.ListSeparator)+env.Getenv("PATH"))
			}
			return nil
		},
		Condition: func(condition string) (bool, error) {
			program, ok := strings.CutPrefix(condition, "has:")
			if !ok {
				return false, fmt.Errorf("unknown condition %q", condition)
			}
			_, err := exec.LookPath(program)
			return err == nil || os.Getenv("CI") != "", nil
		},
	})
}

var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"serve":    serveFolder,
	"expand":   expandFiles,
	"exits":    exits,
	"files":    countFiles,
	"remember": rememberFiles,
	"unescape": unescapeFile,
	"anchors":  checkAnchors,
	"login":    setLogin,
	"same":     sameFiles,
	"absent":   absent,
}

// expandFiles is "expand FILE...": it puts the script's variables into files, where they say ${NAME}.
func expandFiles(ts *testscript.TestScript, _ bool, files []string) {
	variable := regexp.MustCompile(`\$\{\w+\}`)
	for _, file := range files {
		text := variable.ReplaceAllStringFunc(ts.ReadFile(file), func(v string) string { return ts.Getenv(v[2 : len(v)-1]) })
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o666))
	}
}

// exits is "exits STATUS PROGRAM ARG...": it runs a program, which must end with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// countFiles is "files COUNT GLOB": so many files must match. They are printed, for stdout to match.
func countFiles(ts *testscript.TestScript, _ bool, args []string) {
	files, err := filepath.Glob(ts.MkAbs(args[1]))
	if ts.Check(err); strconv.Itoa(len(files)) != args[0] {
		ts.Fatalf("%d files match %s, want %s: %q", len(files), args[1], args[0], files)
	}
	out := ts.Stdout()
	for _, file := range files {
		fmt.Fprintln(out, ts.ReadFile(file))
	}
}

// rememberFiles is "remember PATH...": it notes the files at and below each path, for same.
func rememberFiles(ts *testscript.TestScript, _ bool, paths []string) {
	for _, path := range paths {
		ts.Setenv("remembered "+path, listing(ts, path))
	}
}

// sameFiles is "same PATH...": no file there has been added, removed or written since remember.
func sameFiles(ts *testscript.TestScript, negated bool, paths []string) {
	for _, path := range paths {
		before, now := ts.Getenv("remembered "+path), listing(ts, path)
		if before == "" {
			ts.Fatalf("nothing is remembered of %s", path)
		}
		if (before == now) == negated {
			ts.Fatalf("%s, before and now:\n%s\n%s", path, before, now)
		}
	}
}

// absent is "absent PATTERN PATH...": no file at or below the paths matches.
// After "!", some file below each path must match.
func absent(ts *testscript.TestScript, negated bool, args []string) {
	pattern := regexp.MustCompile(args[0])
	for _, path := range args[1:] {
		found := ""
		ts.Check(filepath.Walk(ts.MkAbs(path), func(file string, info os.FileInfo, err error) error {
			if err == nil && !info.IsDir() {
				if match := pattern.FindString(ts.ReadFile(file)); match != "" {
					found = fmt.Sprintf("%s has %q", file, match)
				}
			}
			return err
		}))
		if (found != "") != negated {
			ts.Fatalf("%s", cmp.Or(found, "no file in "+path+" matches"))
		}
	}
}

func listing(ts *testscript.TestScript, path string) string {
	var b strings.Builder
	ts.Check(filepath.Walk(ts.MkAbs(path), func(file string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			fmt.Fprintf(&b, "%s %d %x\n", file, info.ModTime().UnixNano(), sha256.Sum256([]byte(ts.ReadFile(file))))
		}
		return err
	}))
	return b.String()
}
