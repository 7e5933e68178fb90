package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/vesper-planet/vesper/internal/test/testenv"
)

// pagesAPI stands in for GitHub. As Pages may, it drops a second deploy of one commit.
type pagesAPI struct {
	mu       sync.Mutex
	origin   string // the repository
	outcome  string
	deployed map[string]int // the artifact of each commit
}

func (p *pagesAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var d struct {
		Artifact int    `json:"artifact_id"`
		Commit   string `json:"pages_build_version"`
		Token    string `json:"oidc_token"`
	}
	switch r.Method + " " + r.URL.Path + " " + r.Header.Get("Authorization") {
	case "GET /oidc Bearer request-token":
		fmt.Fprint(w, `{"value": "oidc"}`)
	case "POST /repos/o/r/pages/deployments Bearer job-token":
		if json.NewDecoder(r.Body).Decode(&d) != nil || d.Token != "oidc" || exec.Command("git", "-C", p.origin, "cat-file", "-e", d.Commit+"^{commit}").Run() != nil {
			http.NotFound(w, r)
			return
		}
		if p.deployed[d.Commit] == 0 {
			p.deployed[d.Commit] = d.Artifact
		}
		fmt.Fprint(w, `{"id": "7", "page_url": "https://o.example/r/"}`)
	case "GET /repos/o/r/pages/deployments/7 Bearer job-token":
		fmt.Fprintf(w, `{"status": %q}`, p.outcome)
	default:
		http.NotFound(w, r)
	}
}

type workflowStep struct {
	ID, Name, Run string
	Env           map[string]string
}

// runJob runs a job's shell steps in a fresh clone, as a runner does, and returns the clone.
func runJob(t *testing.T, steps []workflowStep, origin, api string, run int) (dir string, err error) {
	dir, temp := t.TempDir(), t.TempDir()
	if out, err := exec.Command("git", "clone", "--depth", "1", "--branch", "main", "file://"+origin, dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	values := map[string]string{"github.token": "job-token", "steps.upload.outputs.artifact_id": fmt.Sprint(run), "secrets.WEBHOOK_URL": "s3cret"}
	expression := regexp.MustCompile(`^\$\{\{ (.*) \}\}$`)
	for i, step := range steps {
		if step.Run == "" || step.Name == "Install Vesper" {
			continue
		}
		outputs := filepath.Join(temp, fmt.Sprint("outputs-", i))
		cmd := exec.Command("bash", "-eo", "pipefail", "-c", step.Run)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "no_proxy=*", "RUNNER_TEMP="+temp, "GITHUB_OUTPUT="+outputs,
			"GITHUB_API_URL="+api, "GITHUB_REPOSITORY=o/r", fmt.Sprint("GITHUB_RUN_ID=", run), "GITHUB_RUN_ATTEMPT=1",
			"ACTIONS_ID_TOKEN_REQUEST_URL="+api+"/oidc", "ACTIONS_ID_TOKEN_REQUEST_TOKEN=request-token")
		for name, value := range step.Env {
			cmd.Env = append(cmd.Env, name+"="+values[expression.ReplaceAllString(value, "$1")])
		}
		if out, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(out), "vesper:") {
			return dir, fmt.Errorf("%s: %w\n%s", step.Name, err, out)
		}
		written, _ := os.ReadFile(outputs) // most steps write none
		for line := range strings.FieldsSeq(string(written)) {
			name, value, _ := strings.Cut(line, "=")
			values["steps."+step.ID+".outputs."+name] = value
		}
	}
	return dir, nil
}

func TestPagesWorkflow(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"bash", "curl", "git", "jq"} {
		testenv.Need(t, program)
	}
	var workflow struct {
		Jobs struct {
			Build struct{ Steps []workflowStep }
		}
	}
	text, err := os.ReadFile("../../examples/deploy/github-pages.yml")
	if err == nil {
		err = yaml.Unmarshal(text, &workflow)
	}
	if err != nil {
		t.Fatal(err)
	}

	origin, feed := t.TempDir(), filepath.Join(t.TempDir(), "feed.xml")
	setup := exec.Command("bash", "-ec", `git init --initial-branch main
		printf '[Planet]\nname = Test\nlink = https://o.example/r/\ncache_directory = var/cache\noutput_dir = htdocs\nannounce_command = tell.sh\n[%s]\n' "$0" > config.ini
		echo 'echo "$WEBHOOK_URL $(jq -r .title)" >> told' > tell.sh
		git add . && git -c user.name=t -c user.email=t@example.invalid commit -m Start`, feed)
	setup.Dir = origin
	if out, err := setup.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	pages := &pagesAPI{origin: origin, deployed: map[string]int{}}
	api := httptest.NewServer(pages)
	defer api.Close()

	for i, run := range []struct{ post, outcome, told string }{
		{"Oak", "succeed", ""},
		{"Elm", "deployment_failed", ""},
		{"Elm", "succeed", "s3cret Elm\n"},
		{"Elm", "succeed", ""},
	} {
		item := fmt.Sprintf("<rss><channel><title>Ada</title><item><guid>%s</guid><title>%[1]s</title></item></channel></rss>", run.post)
		if err := os.WriteFile(feed, []byte(item), 0o666); err != nil {
			t.Fatal(err)
		}
		pages.mu.Lock()
		pages.outcome = run.outcome
		pages.mu.Unlock()
		dir, err := runJob(t, workflow.Jobs.Build.Steps, origin, api.URL, i+1)
		if (err == nil) != (run.outcome == "succeed") || err != nil && !strings.Contains(err.Error(), run.outcome) {
			t.Fatalf("run %d: %v", i+1, err)
		}
		page, _ := os.ReadFile(filepath.Join(dir, "output", "index.html"))
		told, _ := os.ReadFile(filepath.Join(dir, "told"))
		pages.mu.Lock()
		if !strings.Contains(string(page), "Oak") || !strings.Contains(string(page), run.post) || string(told) != run.told || len(pages.deployed) != i+1 {
			t.Errorf("run %d announced %q, and the deploys are %v. Its page:\n%s", i+1, told, pages.deployed, page)
		}
		pages.mu.Unlock()
	}
}
