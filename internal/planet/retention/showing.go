package retention

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/splice"
)

// isIn reports whether a file's text shows the post. A link alone may be the operator's own
// mention of it, and counts only in a page that Vesper wrote.
func isIn(t TakenDown, path, text string) bool {
	if t.Name != "" && (strings.Contains(path, t.Name) || strings.Contains(text, t.Name)) {
		return true
	}
	if t.Title == "" {
		return address.IsWeb(t.Link) && strings.Contains(text, `"`+t.Link+`"`) && strings.Contains(text, `content="Vesper"`)
	}
	return t.Link != "" && strings.Contains(text, t.Link) && strings.Contains(text, t.Title)
}

// pageEndings are those of the files that can show a post.
var pageEndings = []string{".html", ".htm", ".xhtml", ".xml", ".atom", ".rss", ".rdf", ".json", ".js", ".ics"}

// StillShowing reads the output folder, and returns the files that show one of the posts although
// the site, as it would be built now, does not.
func StillShowing(ctx context.Context, p *planet.Planet, posts []TakenDown) (files []string, err error) {
	if _, err := os.Stat(p.Config.Planet.OutputDir); len(posts) == 0 || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	site, err := p.Site(ctx)
	if err != nil {
		return nil, err
	}
	return Showing(ctx, p, posts, site, func(string) bool { return false })
}

// Showing is StillShowing for a site that is at hand. It does not read the files that isCurrent vouches for.
func Showing(ctx context.Context, p *planet.Planet, posts []TakenDown, site *splice.Site, isCurrent func(path string) bool) (files []string, err error) {
	if len(posts) == 0 {
		return nil, nil
	}
	dir := p.Config.Planet.OutputDir
	isInput, err := inputTest(p)
	if err != nil {
		return nil, err
	}
	err = fs.WalkDir(os.DirFS(dir), ".", func(path string, d fs.DirEntry, err error) error {
		file := filepath.Join(dir, path)
		switch {
		case path == "." || err != nil && !errors.Is(err, fs.ErrPermission):
			return err
		case d.IsDir() && (err != nil || strings.HasPrefix(d.Name(), ".") || isInput(file)):
			return fs.SkipDir
		case !d.Type().IsRegular() || isCurrent(path) || !slices.Contains(pageEndings, strings.ToLower(filepath.Ext(path))):
			return ctx.Err()
		}
		data, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		text := html.UnescapeString(string(data))
		if !slices.ContainsFunc(posts, func(t TakenDown) bool { return isIn(t, path, text) }) || isInput(file) {
			return nil
		}
		// Another post may quote this one.
		if current, err := site.Render(path); err != nil || !bytes.Equal(current.Data, data) {
			files = append(files, file)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("checking %s: %w", dir, err)
	}
	return files, nil
}

// inputTest returns a function that tells the store and the local sources, which may lie in the output folder.
func inputTest(p *planet.Planet) (func(file string) bool, error) {
	sources, err := p.Sources()
	paths := []string{p.Config.Planet.CacheDirectory}
	for _, s := range sources {
		paths = append(paths, s.Path)
	}
	var inputs []os.FileInfo
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			inputs = append(inputs, info)
		}
	}
	return func(file string) bool {
		info, err := os.Stat(file)
		return err == nil && slices.ContainsFunc(inputs, func(input os.FileInfo) bool { return os.SameFile(input, info) })
	}, err
}
