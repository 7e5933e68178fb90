package program

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/internal/test/testenv"
)

func script(t *testing.T, name, source string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func stylesheet(body string) string {
	return `<x:stylesheet version="1.0" xmlns:x="http://www.w3.org/1999/XSL/Transform" xmlns:e="http://exslt.org/common"
		extension-element-prefixes="e"><x:output method="text"/><x:param name="k"/>
		<x:template match="/">` + body + `</x:template></x:stylesheet>`
}

func TestRun(t *testing.T) {
	const value = `it's "$(x)"; *`
	t.Setenv("VESPER_XMPP_PASSWORD", "secret")
	t.Setenv("VESPER_COLOUR", "red")
	for _, c := range []struct{ needs, name, source, want, fails string }{
		{"sh", "args.sh", `printf '%s|' "$@"; cat`, "--k|" + value + "|<a>in</a>", ""},
		{"sh", "env.sh", `printf %s "$VESPER_XMPP_PASSWORD$VESPER_COLOUR"`, "red", ""},
		{"sh", "no.sh", "exit 1", "", ""},
		{"sh", "chatty.sh", "echo hm >&2; printf out", "out", ""},
		{"sh", "crash.sh", `printf 'first\nla\033st\n\n' >&2; exit 1`, "", "crash.sh: exit status 1: last"},
		{"sh", "half.sh", "echo '<a'; exit 1", "", "exit status 1"},
		{"sh", "two.sh", "exit 2", "", "exit status 2"},
		{"sh", "flood.sh", "yes 0123456789012345678901234567890123456789", "", "output limit of 32 MiB"},
		{"sh", "daemon.sh", "sleep 60 & printf done", "done", ""},
		{"sh", "shebang.py", "#!/usr/bin/env sh\r\nprintf shell", "shell", ""},
		{"sh", "plain", "#!/bin/sh\n", "", "chmod +x"},
		{"python3", "old.PY", "#!/nowhere/python2.4\nimport sys; sys.stdout.write(sys.argv[2])", value, ""},
		{"perl", "a.pl", "print uc <STDIN>", "<A>IN</A>", ""},
		{"sed", "a.sed", "s/in/out/", "<a>out</a>", ""},
		{"xsltproc", "a.xslt", stylesheet(`<x:value-of select="concat(a, $k)"/>`), "in" + value, ""},
		{"xsltproc", "bad.xslt", "\n<a>&</a>", "", "bad.xslt:2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			testenv.Need(t, c.needs)
			p := Program{Path: script(t, c.name, c.source), Args: []Arg{{"k", value}}}
			out, err := p.Run(t.Context(), []byte("<a>in</a>"))
			if strings.TrimSpace(string(out)) != c.want || (err == nil) != (c.fails == "") || err != nil && !strings.Contains(err.Error(), c.fails) {
				t.Errorf("got %q, %v; want %q, %q", out, err, c.want, c.fails)
			}
		})
	}
}

func TestTimeLimitStopsChildren(t *testing.T) {
	testenv.Need(t, "sh")
	path := script(t, "slow.sh", `(while :; do echo >> "$0.beat"; sleep 0.02; done) & wait`)
	beats := func() int {
		data, _ := os.ReadFile(path + ".beat") // it is missing until the child runs
		return len(data)
	}
	// On a busy machine the limit may pass before the child starts, which would show nothing.
	for limit := 300 * time.Millisecond; beats() == 0; limit *= 2 {
		if limit > 20*time.Second {
			t.Fatal("the child never started")
		}
		_, err := Program{Path: path, Timeout: limit}.Run(t.Context(), nil)
		if err == nil || !strings.Contains(err.Error(), "time limit of "+limit.String()) {
			t.Fatalf("got %v", err)
		}
	}
	before := beats()
	time.Sleep(200 * time.Millisecond)
	if beats() != before {
		t.Error("the child is still running")
	}
}

func TestCancel(t *testing.T) {
	testenv.Need(t, "sh")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (Program{Path: script(t, "a.sh", "exit 1")}).Run(ctx, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestStylesheetCannotFetchOrWrite(t *testing.T) {
	testenv.Need(t, "xsltproc")
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it used the network") }))
	defer server.Close()
	target := filepath.Join(t.TempDir(), "written")
	for _, body := range []string{
		`<x:value-of select="document('` + server.URL + `')"/>`,
		`<e:document href="` + target + `">x</e:document>`,
	} {
		_, _ = Program{Path: script(t, "a.xslt", stylesheet(body))}.Run(t.Context(), []byte("<a/>"))
	}
	if _, err := os.Stat(target); err == nil {
		t.Error("it wrote a file")
	}
}

func TestMissing(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := (Program{Path: script(t, "a.xslt", "")}).Run(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "apt install xsltproc") {
		t.Errorf("got %v", err)
	}
	if _, err := (Program{Path: "gone.py"}).Run(t.Context(), nil); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestPythonOfTheMicrosoftStoreComesLast(t *testing.T) {
	store, installed := filepath.Join(t.TempDir(), "Microsoft", "WindowsApps"), t.TempDir()
	t.Setenv("PATH", store+string(filepath.ListSeparator)+installed)
	filter := Program{Path: script(t, "filter.py", "#!/usr/bin/env python3\n")}
	for _, python := range []string{filepath.Join(store, "python3"), filepath.Join(installed, "py"), filepath.Join(installed, "python")} {
		if err := errors.Join(os.MkdirAll(store, 0o777), os.WriteFile(python, []byte("#!/bin/sh\necho $0"), 0o777)); err != nil {
			t.Fatal(err)
		}
		if argv, err := filter.command(); err != nil || argv[0] != python {
			t.Errorf("got %q, %v; want %s", argv, err, python)
		}
	}
}
