package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// serveFolder is "serve DIR [NAME]": it serves a folder on loopback until the script ends, with
// ETags, and sets the variable NAME (URL by default) to its address, and NAME_HOST to its host.
// ${NAME} in a file stands for that address too.
// FILE.headers may hold the header lines for FILE, and a line "Status: 410".
// Each request adds a line to DIR.log: the status, the path, and the request's headers.
func serveFolder(ts *testscript.TestScript, _ bool, args []string) {
	dir, name := ts.MkAbs(args[0]), append(args, "URL")[1]
	var logging sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file := filepath.Join(dir, filepath.FromSlash(r.URL.Path))
		if strings.HasSuffix(r.URL.Path, "/") {
			file = filepath.Join(file, "index.html")
		}
		read := func(file string) (string, error) {
			data, err := os.ReadFile(file)
			return strings.ReplaceAll(string(data), "${"+name+"}", "http://"+r.Host), err
		}
		body, err := read(file)
		status := http.StatusOK
		if err != nil {
			status = http.StatusNotFound
		}
		w.Header().Set("Etag", fmt.Sprintf(`"%.8x"`, sha256.Sum256([]byte(body))))
		w.Header().Set("Content-Type", "application/octet-stream")
		headers, _ := read(file + ".headers")
		for line := range strings.Lines(headers) {
			if key, value, _ := strings.Cut(strings.TrimSpace(line), ": "); key == "Status" {
				status, _ = strconv.Atoi(value)
			} else if key != "" {
				w.Header().Set(key, value)
			}
		}
		if status == http.StatusOK && r.Header.Get("If-None-Match") == w.Header().Get("Etag") {
			status, body = http.StatusNotModified, ""
		}
		logging.Lock()
		if log, err := os.OpenFile(dir+".log", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666); err == nil {
			fmt.Fprintln(log, status, r.URL.RequestURI(), r.Header)
			log.Close()
		}
		logging.Unlock()
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
	ts.Defer(server.Close)
	ts.Setenv(name, server.URL)
	ts.Setenv(name+"_HOST", server.Listener.Addr().String())
}
