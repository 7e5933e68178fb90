package serve

import (
	"os"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/internal/planet/running"
	"github.com/vesper-planet/vesper/internal/test/testenv"
)

// announceScript notes each start, waits while its folder has the file "hold", and fails while it has "down".
const announceScript = `cd "$(dirname "$0")"
echo >> started
while test -f hold; do sleep 0.02; done
test -f down && exit 7
cat >> told
`

func TestAnnounceCommand(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "sh")
	// These titles have rising dates. A post that is dated before the known ones is no news.
	r, b := newRig(t), newBlog(t, feedOf("", "Second post"))
	r.write("tell.sh", announceScript)
	r.write("hold", "")
	r.write("down", "")
	r.configure("announce_command = tell.sh", "announce_timeout = 300", "poll_interval = 0.05", b.section())
	r.start()
	r.untilBuilt("Second post")

	// While the command hangs the planet goes on, and a run from cron does not announce beside it.
	b.set(feedOf("", "Second post", "Third post"))
	r.until("the command starts", func() bool { return r.read("started") != "" })
	b.set(feedOf("", "Second post", "Third post", "Fourth post"))
	r.untilBuilt("Fourth post")
	if r.run(running.Steps{Splice: true, Publish: true}); r.read("started") != "\n" {
		t.Errorf("the command was started %d times at once", len(r.read("started")))
	}

	r.must(os.Remove(r.path("hold")))
	r.until("the failure is told", func() bool { return r.warned("announce_command: tell.sh: exit status 7") > 0 })
	r.must(os.Remove(r.path("down")))
	r.until("both are announced", func() bool { return !strings.Contains(r.read("cache/state/outbox.json"), `"queue"`) })
	r.stop()
	told := r.read("told")
	if strings.Count(told, "\n") != 2 || !strings.Contains(told, `"Third post"`) || !strings.Contains(told, `"Fourth post"`) {
		t.Errorf("announced %s", told)
	}
}
