package faulttest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/internal/test/testenv"
)

// TestBinary holds the tests of the real command, which share one build of it.
func TestBinary(t *testing.T) {
	vesper := testenv.Binary(t)
	t.Run("killed", func(t *testing.T) {
		eachScenario(t, func(t *testing.T, s *scenario) { kill(t, s, vesper, 6) })
		eachBinScenario(t, func(t *testing.T, s *scenario) { kill(t, s, vesper, 2) })
	})
	t.Run("two at once", func(t *testing.T) { twoAtOnce(t, laterRun(t), vesper) })
	t.Run("limits", func(t *testing.T) { limits(t, vesper) })
}

func (s *scenario) command(vesper string) (*exec.Cmd, *bytes.Buffer) {
	cmd := exec.Command(vesper, "--now", s.now.Format(time.RFC3339))
	if s.steps.Expunge {
		cmd.Args = append(cmd.Args, "--expunge")
	}
	if s.erase != "" {
		cmd.Args = append(cmd.Args, "erase", s.erase)
	} else {
		cmd.Args = append(cmd.Args, "--no-publish") // as in the rehearsal
	}
	if len(s.news) > 0 {
		cmd.Args = append(cmd.Args, "--quiet")
	}
	stderr := new(bytes.Buffer)
	cmd.Stderr = stderr
	return cmd, stderr
}

// adopt takes the command's own undisturbed run as the outcome to expect. It may differ from that
// of the test's program in the site's manifest and record alone, whose digests cover the program.
func (s *scenario) adopt(t *testing.T, vesper string) {
	s.before.restore(t)
	cmd, _ := s.command(vesper)
	check(t, cmd.Run())
	after := readTree(t, ".")
	if diff := after.without("cache/state/site").diff(s.after.without("cache/state/site")); diff != "" {
		t.Fatal(diff)
	}
	s.after = after
	s.before.restore(t)
}

// finish runs the command to its end, and checks the files.
func (s *scenario) finish(t *testing.T, vesper, after string) time.Duration {
	t.Helper()
	cmd, stderr := s.command(vesper)
	began := time.Now()
	err := cmd.Run()
	if strings.Contains(stderr.String(), erasedAlready) { // the next run sees to the site
		stderr.Reset()
		err = exec.Command(vesper, "splice", "--now", s.now.Format(time.RFC3339)).Run()
	}
	if err != nil || stderr.Len() > 0 {
		t.Fatalf("after %s: %v\n%s", after, err, stderr)
	}
	took := time.Since(began)
	if diff := readTree(t, ".").diff(s.after); diff != "" {
		t.Fatalf("after %s:\n%s", after, diff)
	}
	return took
}

// stages are where the store's and the site's files wait while they are being written.
var stages = []string{"cache/state/stage/", "output/.vesper-stage/"}

// kill ends runs while they write, to the store and to the site by turns, at a seeded moment after
// the writing begins. Every kill must be recovered from, but only one that leaves staged files counts.
func kill(t *testing.T, s *scenario, vesper string, want int) {
	if *thorough {
		want = 100
	}
	s.adopt(t, vesper)
	length := s.finish(t, vesper, "nothing")
	random := rand.New(rand.NewPCG(1, 2))
	for landed, misses := 0, 0; landed < want; {
		stage := stages[landed%len(stages)]
		if s.before["output/.vesper-files"] == s.after["output/.vesper-files"] { // the site stays as it is
			stage = stages[0]
		}
		if misses == 30 {
			t.Fatalf("none of %d kills landed in a write to %s", misses, stage)
		}
		s.before.restore(t)
		cmd, stderr := s.command(vesper)
		delay := time.Duration(random.Float64()*float64(length)/2) >> (2 * misses)
		killAfter(t, cmd, stage, delay)
		if stderr.Len() > 0 {
			t.Fatalf("the run failed by itself: %s", stderr)
		}
		moment := fmt.Sprintf("a kill %v into writing %s", delay, stage)
		files := readTree(t, ".")
		if half := s.halfFile(files); half != "" {
			t.Fatalf("after %s, %s", moment, half)
		}
		if staged := len(files) - len(files.without(stage)); staged > 1 { // one is the folder
			landed, misses = landed+1, 0
		} else {
			misses++
		}
		s.finish(t, vesper, moment)
	}
}

// killAfter runs a command, and kills it some time after it puts a file in a folder, unless it ends first.
func killAfter(t *testing.T, cmd *exec.Cmd, folder string, delay time.Duration) {
	check(t, cmd.Start())
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case err := <-ended:
			check(t, err)
			return
		case <-time.After(100 * time.Microsecond):
		}
		if files, _ := os.ReadDir(folder); len(files) > 0 { // it is missing at first
			time.Sleep(delay)
			_ = cmd.Process.Kill() // it may have ended
			<-ended                //nolint:errcheck // It was killed.
			return
		}
	}
}

// twoAtOnce starts a second run while the first waits for a server.
func twoAtOnce(t *testing.T, s *scenario, vesper string) {
	s.adopt(t, vesper)
	asked, answer := make(chan bool, 2), make(chan bool)
	s.web.setFault("/e.xml", func(w http.ResponseWriter, r *http.Request) {
		s.web.setFault("/e.xml", nil)
		asked <- true
		<-answer
		s.web.ServeHTTP(w, r)
	})
	first, firstErr := s.command(vesper)
	check(t, first.Start())
	ended := make(chan error)
	go func() { ended <- first.Wait() }()
	select {
	case <-asked:
	case err := <-ended:
		t.Fatalf("the first run ended early: %v\n%s", err, firstErr)
	}
	for _, command := range []string{"--force", "splice", "expunge", "verify"} {
		second := exec.Command(vesper, command)
		out, _ := second.CombinedOutput()
		if second.ProcessState.ExitCode() != 75 || !strings.Contains(string(out), "another run holds the lock") {
			t.Errorf("vesper %s: %v, want status 75\n%s", command, second.ProcessState, out)
		}
	}
	if out, err := exec.Command(vesper, "status").CombinedOutput(); err != nil {
		t.Errorf("vesper status needs no lock, but: %v\n%s", err, out)
	}
	close(answer)
	check(t, <-ended)
	if diff := readTree(t, ".").diff(s.after); diff != "" {
		t.Error(diff)
	}
}
