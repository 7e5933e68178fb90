package faulttest

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/internal/test/testenv"
)

const paragraph = `<p>Some <em>words</em> on <a href="/wood/">wood</a>, and on how it moves with the seasons, as every joiner learns.</p>`

// BenchmarkGrowth measures a first run of the real command on each kind of input at its usual
// size, and at ten and a hundred times that. A run on next to nothing is the base to subtract.
func BenchmarkGrowth(b *testing.B) {
	vesper, w := testenv.Binary(b), newWeb(b)
	posts := func(n, paragraphs int, step time.Duration) (posts []post) {
		for i := range n {
			p := dated(i, time.Duration(i)*step, fmt.Sprint("tag", i%10))
			p.body, p.weekly = strings.Repeat(paragraph, paragraphs), i%10 == 0
			posts = append(posts, p)
		}
		return posts
	}
	one := "[" + w.URL + "/source]\n"
	measure := func(name, document, sources string) {
		b.Run(name, func(b *testing.B) {
			workIn(b)
			w.set("/source", document)
			var cpu time.Duration
			var peak int64
			for b.Loop() {
				tree{"config.ini": "[Planet]\nname = Growth\nlink = https://planet.example.org/\n" + sources}.restore(b)
				cmd := exec.Command(vesper, "--strict", "--now", start.Format(time.RFC3339))
				memory, out, err := runForPeak(cmd)
				if err != nil || len(out) > 0 {
					b.Fatalf("%v\n%s", err, out)
				}
				cpu, peak = cpu+cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime(), max(peak, memory)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(cpu.Seconds()*1000/float64(b.N), "CPU-ms")
			b.ReportMetric(float64(peak)/1e3, "peak-MB")
		})
	}
	measure("base", atomFeed("Feed", posts(1, 1, 0)...), one)
	for _, times := range []int{1, 10, 100} {
		measure(fmt.Sprintf("feed/%dx", times), atomFeed("Feed", posts(20*times, 30, time.Hour)...), one)
		measure(fmt.Sprintf("entry/%dx", times), atomFeed("Feed", posts(1, 400*times, 0)...), one)
		measure(fmt.Sprintf("calendar/%dx", times), calendar("Diary", posts(100*times, 0, -3*day/time.Duration(times))...), one)
		measure(fmt.Sprintf("config/%dx", times), atomFeed("Feed"), numbered("["+w.URL+"/source?%d]\nname = Blog %[1]d\n", 50*times))
	}
}

// runForPeak runs a command, and returns its peak memory in kB where Linux tells it. The figure
// that comes with the exit status is of no use: it starts from that of the parent.
func runForPeak(cmd *exec.Cmd) (peak int64, output string, err error) {
	var out strings.Builder
	cmd.Stderr = &out
	if err := cmd.Start(); err != nil {
		return 0, "", err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case err := <-ended:
			return peak, out.String(), err
		case <-time.After(2 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			_, line, _ := strings.Cut(string(status), "VmHWM:")
			_, _ = fmt.Sscan(line, &peak) // without the line, the last reading stands
		}
	}
}
