//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"
)

var realPosts = flag.String("posts", "", "for the scenario search, a `pattern` of folders, each with a blog's posts as Markdown files")

// A realBlog is a JSON Feed.
type realBlog struct {
	Version string     `json:"version"`
	Title   string     `json:"title"`
	Items   []realPost `json:"items"`
}

type realPost struct {
	ID    string    `json:"id"`
	URL   string    `json:"url"`
	Title string    `json:"title"`
	Date  time.Time `json:"date_published"`
	HTML  string    `json:"content_html"`
}

func (b realBlog) feed() []byte {
	data, _ := json.Marshal(b) // it is strings and times of this era
	return data
}

// readBlogs moves the posts' dates so that the newest is from the day before the benchmark's clock.
func readBlogs(pattern string) (blogs []realBlog, err error) {
	files, err := filepath.Glob(filepath.Join(pattern, "*.md"))
	if err != nil || len(files) == 0 {
		return nil, fmt.Errorf("-posts: no folder with Markdown files matches %q", pattern)
	}
	var newest time.Time
	for _, file := range files {
		post, err := readPost(file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		if name := filepath.Base(filepath.Dir(file)); len(blogs) == 0 || blogs[len(blogs)-1].Title != name {
			blogs = append(blogs, realBlog{Version: "https://jsonfeed.org/version/1.1", Title: name})
		}
		if post.Date.After(newest) {
			newest = post.Date
		}
		blogs[len(blogs)-1].Items = append(blogs[len(blogs)-1].Items, post)
	}
	for _, blog := range blogs {
		for i := range blog.Items {
			blog.Items[i].Date = blog.Items[i].Date.Add(now.Sub(newest) - 24*time.Hour)
		}
	}
	return blogs, nil
}

// readPost reads Markdown or HTML, below a title and a date that stand between two lines of ---.
func readPost(file string) (realPost, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return realPost{}, err
	}
	id := filepath.Base(filepath.Dir(file)) + "/" + filepath.Base(file)
	post := realPost{ID: id, URL: "https://example.org/" + id}
	head, body, _ := strings.Cut(strings.TrimPrefix(string(data), "---\n"), "\n---\n")
	for line := range strings.Lines(head) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), ": "); key {
		case "title":
			post.Title = strings.Trim(value, `"'`)
		case "date":
			if post.Date, err = time.Parse(time.DateOnly, value[:min(len(value), len(time.DateOnly))]); err != nil {
				return post, err
			}
		}
	}
	if post.HTML = body; !strings.HasPrefix(strings.TrimSpace(body), "<") {
		var b bytes.Buffer
		err = goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(body), &b)
		post.HTML = b.String()
	}
	return post, err
}
