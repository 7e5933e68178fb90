package fetch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/vesper-planet/vesper/internal/problem"
)

func isFile(address string) bool {
	scheme, _, ok := strings.Cut(strings.TrimSpace(address), ":")
	return ok && strings.EqualFold(scheme, "file")
}

// FilePath returns the path that a file: address names. It returns false for another kind of
// address, and for any that was learned from a remote document. from is as in Request.
func FilePath(address, from string) (string, bool) {
	if !isFile(address) || (from != "" && !isFile(from)) {
		return "", false
	}
	path := strings.TrimSpace(address)[len("file:"):]
	if rest, ok := strings.CutPrefix(path, "//localhost/"); ok {
		path = "/" + rest
	}
	// People write file://feeds/a.xml for a relative path, so no host is looked for.
	path = strings.TrimPrefix(path, "//")
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	if rest := strings.TrimPrefix(path, "/"); filepath.VolumeName(rest) != "" {
		path = rest
	}
	return filepath.FromSlash(path), true
}

func getFile(ctx context.Context, r Request) (*Response, error) {
	path, ok := FilePath(r.URL, r.From)
	if !ok {
		return nil, errRemoteToFile
	}
	body, err := readFile(path, r.bodyLimit(ctx))
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &Response{Body: body, URL: r.URL}, nil
}

func readFile(path string, limit bodyLimit) ([]byte, error) {
	// Opening a named pipe would wait for ever, so look first.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, problem.Errorf("folder", "a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > limit.size:
		return nil, sizeError(limit.size)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	body, err := limit.readAll(f)
	if err != nil {
		return nil, err
	}
	return limit.decompress(body, "")
}
