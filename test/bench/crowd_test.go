//go:build bench

package bench

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/test/rig"
)

// crowd is many Claude Code sessions, each with a live process of its own,
// whose events go through the hook's code in this process.
type crowd struct {
	w     *rig.World
	store hooks.Store
	pids  []string
	// projects is how many folders they share.
	projects int
}

// newCrowd starts n idle sessions.
func newCrowd(b *testing.B, w *rig.World, n int) *crowd { return newCrowdIn(b, w, n, n) }

func newCrowdIn(b *testing.B, w *rig.World, n, projects int) *crowd {
	c := &crowd{projects: projects, w: w, store: hooks.NewStore(w.Dirs)}
	list := w.Path("pids")
	w.Start("sh", "-c", `for _ in $(seq "$0"); do sleep infinity & echo $!; done >"$1.part"; mv "$1.part" "$1"; wait`, strconv.Itoa(n), list)
	w.Until("the processes run", func() bool {
		c.pids = strings.Fields(w.ReadFile(list))
		return len(c.pids) == n
	})
	for i := range n {
		if err := c.send(i, 0, "SessionStart"); err != nil {
			b.Fatal(err)
		}
	}
	return c
}

// send reports an event of process i. Each generation is another session, as after /clear.
func (c *crowd) send(i, generation int, event string) error {
	env := map[string]string{"CLAUDE_PID": c.pids[i], "HOME": c.w.Home}
	return c.store.Handle(hooks.Invocation{
		Agent: "claude", Event: event, Now: time.Now(), Parent: os.Getpid(), Processes: proc.System,
		Getenv: func(name string) string { return env[name] },
		Payload: fmt.Sprintf(`{"session_id":"s-%d-%d","cwd":"%s/project-%d","hook_event_name":%q,`+
			`"tool_name":"Bash","tool_use_id":"call","tool_input":{"command":"make"}}`, i, generation, c.w.Home, i%c.projects, event),
	})
}

// startTray starts the tray on an Xfce desktop, with the hooks installed as on any later day.
func startTray(w *rig.World) (*rig.Process, *rig.Tray) {
	w.Run("agentlight", "install", "claude")
	w.X11()
	process := w.Start("agentlight", "tray")
	return process, w.Tray()
}

// BenchmarkNamesakesEndAtOnce kills many sessions of one name, whose numbers all shift as each one
// goes. The time until the list is empty, and the daemon's work, should grow as their number does.
func BenchmarkNamesakesEndAtOnce(b *testing.B) {
	for _, sessions := range []int{250, 1000, 2000} {
		b.Run(strconv.Itoa(sessions), func(b *testing.B) {
			for b.Loop() {
				w := rig.New(b)
				c := newCrowdIn(b, w, sessions, 1)
				daemon, watcher := w.Daemon(), w.Watch()
				w.Until("all are listed", func() bool { return watcher.Latest().Counts.Total() == sessions })
				awaitQuiet(b, w, daemon.PID)
				began, used := time.Now(), processCPU(daemon.PID)
				for _, word := range c.pids {
					pid, _ := strconv.Atoi(word)
					_ = syscall.Kill(pid, syscall.SIGKILL)
				}
				w.Until("none is listed", func() bool { return watcher.Latest().Counts.Total() == 0 })
				reportTime(b, watcher.LatestAt().Sub(began), "empty")
				awaitQuiet(b, w, daemon.PID)
				reportTime(b, processCPU(daemon.PID)-used, "daemon-cpu")
			}
		})
	}
}
