package main

import (
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

func init() {
	scriptCommands["filetime"] = setFileTime
	scriptCommands["withoutpath"] = withoutPath
	scriptCommands["latin1"] = toLatin1
	scriptCommands["wellformed"] = wellFormed
}

// setFileTime is "filetime TIME FILE...", with a time in RFC 3339.
func setFileTime(ts *testscript.TestScript, _ bool, args []string) {
	t, err := time.Parse(time.RFC3339, args[0])
	ts.Check(err)
	for _, file := range args[1:] {
		ts.Check(os.Chtimes(ts.MkAbs(file), t, t))
	}
}

// toLatin1 is "latin1 FILE...": it saves each file as ISO 8859-1.
func toLatin1(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		var data []byte
		for _, r := range ts.ReadFile(file) {
			data = append(data, byte(r))
		}
		ts.Check(os.WriteFile(ts.MkAbs(file), data, 0o666))
	}
}

// wellFormed is "wellformed GLOB": some files must match, and each must be an XML document.
func wellFormed(ts *testscript.TestScript, _ bool, args []string) {
	files, err := filepath.Glob(ts.MkAbs(args[0]))
	if ts.Check(err); len(files) == 0 {
		ts.Fatalf("no file matches %s", args[0])
	}
	for _, file := range files {
		if _, err := xmltree.Parse(ts.ReadFile(file)); err != nil {
			ts.Fatalf("%s: %v", file, err)
		}
	}
}

// withoutPath is "withoutpath": from here on, vesper is the only program that can be found.
func withoutPath(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Setenv("PATH", filepath.SplitList(ts.Getenv("PATH"))[0])
}
