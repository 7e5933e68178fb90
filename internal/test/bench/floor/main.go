// Floor is the least that a routine run can cost. It makes a conditional GET for each line of a
// file, an address and an ETag, 64 at a time, and throws the answers away.
package main

import (
	"io"
	"log"
	"net/http"
	"os"
	"strings"

	"golang.org/x/sync/errgroup"
)

func main() {
	lines, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 6}}
	var g errgroup.Group
	g.SetLimit(64)
	for line := range strings.Lines(string(lines)) {
		url, etag, _ := strings.Cut(strings.TrimSpace(line), " ")
		g.Go(func() error { return get(client, url, etag) })
	}
	if err := g.Wait(); err != nil {
		log.Fatal(err)
	}
}

func get(client *http.Client, url, etag string) error {
	request, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	request.Header.Set("If-None-Match", etag)
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return err
}
