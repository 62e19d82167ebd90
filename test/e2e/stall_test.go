//go:build e2e

package e2e

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"agentlight/internal/status"
	"agentlight/test/rig"
)

// share is an empty FUSE file system. While it is lost it takes requests and gives no
// reply, as sshfs does, so that not even SIGKILL frees a thread that has asked.
type share struct {
	fd   int
	mu   sync.Mutex
	lost bool
	held [][]byte // the replies that are due
}

func mountShare(t *testing.T, w *rig.World, name string) *share {
	point := w.Path(name)
	fd, err := unix.Open("/dev/fuse", unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err == nil {
		_ = os.Mkdir(point, 0o700)
		err = unix.Mount("share", point, "fuse", 0, fmt.Sprintf("fd=%d,rootmode=40000,user_id=%d,group_id=%d", fd, os.Getuid(), os.Getgid()))
	}
	if err != nil {
		_ = unix.Close(fd)
		t.Skip("mounting with FUSE needs /dev/fuse and root: ", err)
	}
	s := &share{fd: fd}
	go s.serve()
	t.Cleanup(func() { _ = unix.Unmount(point, unix.MNT_FORCE|unix.MNT_DETACH) }) // which fails every open request
	return s
}

func (s *share) serve() {
	defer unix.Close(s.fd)
	const lookup, forget, getattr, initialise, interrupt, batchForget = 1, 2, 3, 26, 36, 42
	order, request := binary.NativeEndian, make([]byte, 1<<20)
	for {
		if _, err := unix.Read(s.fd, request); err == unix.ENODEV {
			return
		} else if err != nil {
			continue
		}
		var body []byte
		var failure int32
		switch order.Uint32(request[4:]) {
		case initialise:
			body, _ = binary.Append(nil, order, [6]uint32{7, 22, 0, 0, 0, 4096})
		case getattr:
			body = make([]byte, 104)
			order.PutUint64(body[16:], 1)
			order.PutUint32(body[76:], unix.S_IFDIR|0o755)
		case forget, interrupt, batchForget:
			continue
		case lookup:
			failure = -int32(unix.ENOENT)
		default:
			failure = -int32(unix.ENOSYS)
		}
		head := order.AppendUint32(order.AppendUint32(nil, uint32(16+len(body))), uint32(failure))
		s.mu.Lock()
		s.held = append(s.held, slices.Concat(head, request[8:16], body))
		s.flush()
		s.mu.Unlock()
	}
}

func (s *share) flush() {
	for ; !s.lost && len(s.held) > 0; s.held = s.held[1:] {
		_, _ = unix.Write(s.fd, s.held[0])
	}
}

func (s *share) setLost(lost bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lost = lost
	s.flush()
}

func TestAStalledPathHoldsUpNoRowAndNoCommand(t *testing.T) {
	t.Parallel()
	link := func(t *testing.T, w *rig.World, name, target string) {
		w.WriteFile(name, "")
		_ = os.Remove(w.Path(name))
		if err := os.Symlink(w.Path(target), w.Path(name)); err != nil {
			t.Fatal(err)
		}
	}
	// Each puts one path on the share, and returns a variable for the hooks of the session called far.
	for name, lay := range map[string]func(t *testing.T, w *rig.World, fields map[string]any) string{
		"project": func(_ *testing.T, w *rig.World, fields map[string]any) string {
			fields["cwd"] = w.Path("share/far")
			return ""
		},
		"linked project": func(t *testing.T, w *rig.World, fields map[string]any) string {
			link(t, w, "src/far", "share/far")
			fields["cwd"] = w.Path("src/far")
			return ""
		},
		"git folder": func(_ *testing.T, w *rig.World, _ map[string]any) string {
			w.WriteFile("far/.git", "gitdir: "+w.Path("share/git")+"\n")
			return ""
		},
		"agent home": func(_ *testing.T, w *rig.World, _ map[string]any) string {
			return "CLAUDE_CONFIG_DIR=" + w.Path("share/claude")
		},
		"folder in an agent home": func(t *testing.T, w *rig.World, _ map[string]any) string {
			link(t, w, "other/sessions", "share/sessions")
			return "CLAUDE_CONFIG_DIR=" + w.Path("other")
		},
		"usual agent home": func(t *testing.T, w *rig.World, _ map[string]any) string {
			link(t, w, ".copilot", "share/copilot")
			return ""
		},
		"settings": func(t *testing.T, w *rig.World, _ map[string]any) string {
			link(t, w, w.Dirs.Settings(), "share/config.toml")
			return ""
		},
		"config folder": func(t *testing.T, w *rig.World, _ map[string]any) string {
			_ = os.RemoveAll(w.Dirs.Config)
			link(t, w, w.Dirs.Config, "share")
			return ""
		},
		"rules": func(t *testing.T, w *rig.World, _ map[string]any) string {
			link(t, w, w.Dirs.Rules(), "share/rules")
			return ""
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := rig.New(t)
			share, fields := mountShare(t, w, "share"), map[string]any{}
			near, far := w.StandIn("near"), w.StandIn("far")
			variable := lay(t, w, fields)
			sendFar := func(event string) {
				hook := far.Hook(event, fields)
				hook.Env = append(hook.Env, strings.Fields(variable)...)
				if err := hook.Run(); err != nil {
					t.Fatal(err)
				}
			}
			stalled := func(s status.Snapshot) bool {
				return slices.ContainsFunc(s.Problems, func(p status.Problem) bool { return strings.Contains(p.Cause, "does not answer") && p.Fix != "" })
			}
			quit := func(daemon *rig.Process) {
				w.Run("agentlight", "quit")
				if code := daemon.ExitCode(); code != 0 {
					t.Fatalf("the daemon ended with %d", code)
				}
			}
			startDaemon := func() *rig.Process {
				daemon := w.Daemon()
				w.Until("the daemon runs", func() bool { return strings.Contains(daemon.Output(), "is running") })
				return daemon
			}
			daemon, watcher := startDaemon(), w.Watch()
			near.Send("UserPromptSubmit")
			sendFar("UserPromptSubmit")
			watcher.Expect(far.ID, status.Thinking)
			w.Settles(near.ID, status.Thinking)

			share.setLost(true)
			w.Settles(near.ID, status.Thinking)
			sendFar("PermissionRequest")
			near.Send("PermissionRequest")
			watcher.Expect(near.ID, status.AwaitingInput)
			watcher.Expect(far.ID, status.AwaitingInput)
			w.Until("the inbox has both", func() bool { return strings.Contains(w.Run("agentlight", "inbox", "--json"), `"needs_you":2`) })
			w.Run("agentlight", "usage")
			w.Run("agentlight", "explain", far.ID)
			if doctor := w.Start("agentlight", "doctor"); doctor.ExitCode() < 0 {
				t.Fatal("doctor did not end")
			}
			quit(daemon)
			quit(startDaemon())

			daemon = startDaemon()
			w.Until("the path is a problem", func() bool { s := w.Status(); return stalled(s) && s.Counts.Waiting == 2 })
			share.setLost(false)
			w.Until("the problem has gone", func() bool { return !stalled(w.Status()) && !stalled(watcher.Latest()) })
			quit(daemon)
		})
	}
}
