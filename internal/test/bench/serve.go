//go:build linux

package main

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"
)

// A visitor times requests to vesper serve. After a failure it makes no more.
type visitor struct {
	site   string
	server int     // its process
	cpu    float64 // what it had used after the last request
	client http.Client
	page   string // the last one
	timed  []measurement
	err    error
}

// serve times the first request for each kind of page, and the admin page's actions.
func (p *planet) serve(member, newcomer string) ([]measurement, error) {
	password, args := rand.Text(), p.commandLine("serve", "--listen", "127.0.0.1:0")
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = p.dir, append(os.Environ(), "VESPER_ADMIN_PASSWORD="+password), os.Stderr
	out, err := cmd.StdoutPipe()
	start := time.Now()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	v := &visitor{site: strings.TrimSpace(strings.TrimPrefix(line, "listening on ")), server: cmd.Process.Pid, err: err}
	v.client.Jar, _ = cookiejar.New(nil) // it has no way to fail
	v.get("", "")
	v.cpu = 0
	v.note("`serve`, from its start to the front page", start)
	for _, kind := range []string{"atom.xml", "status.html", "search.html", "page/*", "archive/*", "sources/*", "authors/*", "tags/*.html"} {
		if files, _ := filepath.Glob(filepath.Join(p.dir, "output", kind)); len(files) > 0 {
			v.get("The first request for `"+kind+"`", strings.TrimPrefix(files[len(files)/2], filepath.Join(p.dir, "output")+"/"))
		}
	}
	v.administer(password, member, newcomer)
	return v.timed, errors.Join(v.err, cmd.Process.Signal(syscall.SIGTERM), cmd.Wait())
}

// administer's times include the page that an action leads to.
func (v *visitor) administer(password, member, newcomer string) {
	post := postLink(2, -postsPerFeed/2)
	v.post("", "sign-in", url.Values{"password": {password}})
	v.get("Admin: the first page", "admin/")
	v.get("Admin: the sources", "admin/sources")
	v.get("Admin: one source", "admin/source?url="+url.QueryEscape(member))
	v.get("Admin: why", "admin/why?url="+url.QueryEscape(post))
	v.get("Admin: what expunge would take", "admin/expunge")
	v.post("Admin: refresh a source", "refresh", url.Values{"url": {member}})
	v.post("Admin: refresh all", "refresh", url.Values{})
	v.post("Admin: hide", "hide", url.Values{"url": {post}})
	v.post("Admin: unhide", "unhide", url.Values{"url": {post}})
	v.post("Admin: preview a source", "preview", url.Values{"url": {newcomer}})
	v.post("Admin: add it", "add", v.hiddenFields())
	v.post("", "preview-move", url.Values{"url": {newcomer}, "to": {newcomer + "?elsewhere"}})
	v.post("Admin: move it", "move", v.hiddenFields())
	v.confirm("Admin: remove it", "remove", newcomer+"?elsewhere")
	v.confirm("Admin: retire a source", "retire", member)
}

// confirm opens the page that asks before an action on a source, and times the answer.
func (v *visitor) confirm(work, action, source string) {
	v.get("", "admin/"+action+"?url="+url.QueryEscape(source))
	form := v.hiddenFields()
	form.Set("url", source)
	v.post(work, action, form)
}

var hiddenField = regexp.MustCompile(`<input type="hidden" name="(\w+)" value="([^"]*)"`)

// hiddenFields returns those of the last page.
func (v *visitor) hiddenFields() url.Values {
	fields := url.Values{}
	for _, found := range hiddenField.FindAllStringSubmatch(v.page, -1) {
		fields.Set(found[1], html.UnescapeString(found[2]))
	}
	return fields
}

func (v *visitor) get(work, path string) {
	v.time(work, func() (*http.Response, error) { return v.client.Get(v.site + path) })
}

var failedNote = regexp.MustCompile(`id="note" class="a-note v-failing".*`)

func (v *visitor) post(work, action string, form url.Values) {
	form.Set("token", v.hiddenFields().Get("token"))
	v.time(work, func() (*http.Response, error) { return v.client.PostForm(v.site+"admin/"+action, form) })
	if note := failedNote.FindString(v.page); note != "" {
		v.err = cmp.Or(v.err, fmt.Errorf("%s: %s", action, note))
	}
}

// time makes a request, and records its time if the work has a name.
func (v *visitor) time(work string, request func() (*http.Response, error)) {
	if v.err != nil {
		return
	}
	start := time.Now()
	response, err := request()
	if v.err = err; err != nil {
		return
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if v.page, v.err = string(page), err; response.StatusCode != http.StatusOK {
		v.err = fmt.Errorf("%s: %s", response.Request.URL, response.Status)
	}
	v.note(work, start)
}

func (v *visitor) note(work string, start time.Time) {
	wall, before := time.Since(start).Seconds(), v.cpu
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", v.server))
	if err == nil {
		var user, system float64 // in hundredths of a second
		_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[13:], " "), &user, &system)
		v.cpu = (user + system) / 100
	}
	if v.err = cmp.Or(v.err, err); work != "" {
		v.timed = append(v.timed, show(work, result{Wall: wall, CPU: v.cpu - before}))
	}
}
