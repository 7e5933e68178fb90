//go:build unix

package guidetest

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/vesper-planet/vesper/internal/test/testenv"
)

const root = "../../.."

func TestGuide(t *testing.T) {
	testenv.Need(t, "bash")
	pages, _ := filepath.Glob(root + "/docs/guide/*.md")
	if len(pages) == 0 {
		t.Fatal("no guide")
	}
	binary := testenv.Binary(t)
	for _, page := range pages {
		name := strings.TrimSuffix(filepath.Base(page), ".md")
		if name == "README" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name == "sharing" {
				for _, program := range []string{"prosody", "openssl", "python3"} {
					testenv.Need(t, program)
				}
			}
			script := read(t, "testdata/common.sh") + "guide() {\n" + commands(t, read(t, page)) + "}\n" + read(t, "testdata/"+name+".sh")
			run(t, binary, withFreePorts(t, serveWeb(t).Replace(script)))
		})
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

var (
	fenced   = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")
	schedule = regexp.MustCompile(`(?m)^(\S+ ){5}`)
)

// commands returns a page's blocks as shell commands. It calls "step" after each that was run.
func commands(t *testing.T, page string) string {
	t.Helper()
	var script strings.Builder
	for _, block := range fenced.FindAllStringSubmatch(page, -1) {
		language, use, _ := strings.Cut(block[1], " ")
		use, file, _ := strings.Cut(use, "=")
		switch body := block[2]; {
		case use == "file":
			fmt.Fprintf(&script, "cat > %s <<'SAVED'\n%sSAVED\n", file, body)
		case use == "append":
			fmt.Fprintf(&script, "cat >> %s <<'SAVED'\n%sSAVED\n", file, body)
		case language == "sh":
			script.WriteString(body + "step\n")
		case language == "crontab":
			script.WriteString(schedule.ReplaceAllString(body, "") + "step\n")
		case language != "text":
			t.Errorf("this block is neither run nor saved:\n%s", block[0])
		}
	}
	return script.String()
}

// serveWeb starts a server for each host of testdata/web.txtar, and returns what puts their addresses in place of the hosts'.
func serveWeb(t *testing.T) *strings.Replacer {
	t.Helper()
	var (
		pairs    []string
		replacer *strings.Replacer
		servers  = map[string]*httptest.Server{}
		files    = map[string]string{}
	)
	for _, file := range txtar.Parse([]byte(read(t, "testdata/web.txtar"))).Files {
		files[file.Name] = string(file.Data)
		host, _, _ := strings.Cut(file.Name, "/")
		if servers[host] != nil {
			continue
		}
		servers[host] = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header()["Date"] = nil // the guide's clock is not the machine's
			if body, ok := files[host+r.URL.RequestURI()]; ok {
				fmt.Fprint(w, replacer.Replace(body))
			} else {
				http.NotFound(w, r)
			}
		}))
		address := "http://" + servers[host].Listener.Addr().String() + "/"
		pairs = append(pairs, "https://"+host+"/", address, "webcal://"+host+"/", address)
	}
	replacer = strings.NewReplacer(pairs...)
	for _, server := range servers {
		server.Start()
		t.Cleanup(server.Close)
	}
	return replacer
}

// withFreePorts replaces the ports on which the guide starts servers.
func withFreePorts(t *testing.T, script string) string {
	t.Helper()
	ports := map[string]string{}
	for _, port := range []string{"8080", "8081", "15222"} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		ports[port] = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	}
	return regexp.MustCompile(`\b(8080|8081|15222)\b`).ReplaceAllStringFunc(script, func(port string) string { return ports[port] })
}

// run runs a script in an empty home folder, which "go test -artifacts" keeps.
func run(t *testing.T, binary, script string) {
	t.Helper()
	// Loopback addresses go past a proxy, so this one sees only what would have left the machine.
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("%s is not in testdata/web.txtar", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer proxy.Close()
	checkout, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	home := t.ArtifactDir()
	log, err := os.Create(filepath.Join(home, "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()

	cmd := exec.Command("bash", "-c", script)
	cmd.Dir, cmd.Stdout, cmd.Stderr = home, log, log
	cmd.Env = append(os.Environ(), "GUIDE_HOME="+home, "BINARY="+binary, "CHECKOUT="+checkout,
		"HTTP_PROXY="+proxy.URL, "HTTPS_PROXY="+proxy.URL, "NO_PROXY=", "no_proxy=")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	err = cmd.Wait()
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // the servers that the page has started, if any
	if output := read(t, log.Name()); err != nil {
		t.Errorf("%v\n%s", err, output)
	} else {
		t.Log(output)
	}
}
