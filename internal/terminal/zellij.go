package terminal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"agentlight/internal/proc"
	"agentlight/internal/subprocess"
	"agentlight/internal/text"
)

type zellij struct{}

func (zellij) name() string { return "zellij" }

func (zellij) program(p Pane, args ...string) subprocess.Program {
	// The server's socket is in a folder that these choose.
	env, getenv := []string{"ZELLIJ_PANE_ID=" + p.ID}, proc.Getenv(p.owner)
	for _, name := range []string{"ZELLIJ_SOCKET_DIR", "XDG_RUNTIME_DIR", "TMPDIR"} {
		if value := getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return subprocess.Program{Name: "zellij", Args: args, Env: env, Dirs: programDirs(p.owner)}
}

func (z zellij) action(ctx context.Context, p Pane, args ...string) (string, error) {
	return z.program(p, append([]string{"--session=" + p.Address, "action"}, args...)...).Output(ctx)
}

// namesPanes reports whether actions take a pane's id, as they do from 0.44 on.
func (z zellij) namesPanes(ctx context.Context, p Pane) bool {
	output, _ := z.program(p, "--version").Output(ctx)
	var major, minor int
	_, _ = fmt.Sscanf(output, "zellij %d.%d", &major, &minor)
	return major > 0 || minor >= 44
}

var errOldZellij = fmt.Errorf("%w: zellij before 0.44 reaches only the focused pane", ErrNoChannel)

// locate trusts the variables, since the server that made the terminal set them.
func (z zellij) locate(_ context.Context, _ *Survey, s seat) (Pane, error) {
	session, id := s.ids["ZELLIJ_SESSION_NAME"], s.ids["ZELLIJ_PANE_ID"]
	if _, err := strconv.ParseUint(id, 10, 32); s.owner.Name != "zellij" || session == "" || err != nil {
		return Pane{}, errNotHere
	}
	return Pane{Server: Server{Host: z.name(), Address: session}, ID: id, Label: "zellij " + text.Clean(session, 24) + ":" + id}, nil
}

// focusedPanes returns the pane of each attached client, such as "terminal_7".
func (z zellij) focusedPanes(ctx context.Context, p Pane) (panes []string, err error) {
	output, err := z.action(ctx, p, "list-clients")
	for line := range strings.Lines(output) {
		if words := strings.Fields(line); len(words) >= 2 && words[0] != "CLIENT_ID" {
			panes = append(panes, words[1])
		}
	}
	return panes, err
}

func (z zellij) views(ctx context.Context, sv *Survey, _ seat, p Pane) ([]view, error) {
	focused, err := once(sv, p.Server, func() ([]string, error) { return z.focusedPanes(ctx, p) })
	if err != nil {
		return nil, err
	} else if len(focused) == 0 {
		return nil, fmt.Errorf("no terminal is attached to %s; open it with: zellij attach %s",
			p.Label, shellWord(text.Clean(p.Address, 200)))
	}
	v := view{
		showing: known(len(focused) == 1 && focused[0] == "terminal_"+p.ID),
		caller:  os.Getenv("ZELLIJ_SESSION_NAME") == p.Address,
		show:    func(ctx context.Context) error { return z.focus(ctx, p) },
	}
	// With several clients, nothing says which of them an action moves.
	if len(focused) == 1 {
		v.client = zellijClient(sv.processes(), p.Address)
	}
	if v.client == 0 {
		v.lost = errors.New("nothing tells which terminal is attached to it; attach by name, and only once")
	}
	return []view{v}, nil
}

// zellijClient returns the one process that can be the session's client, or 0.
func zellijClient(processes []proc.Info, session string) int {
	var all, naming []int
	for _, process := range processes {
		if process.Name != "zellij" || process.Foreground == 0 || !SharesHome(process.PID) {
			continue
		}
		if args := proc.Args(process.PID); !slices.Contains(args, "action") && !slices.Contains(args, "--server") {
			all = append(all, process.PID)
			if slices.Contains(args, session) || slices.Contains(args, "--session="+session) {
				naming = append(naming, process.PID)
			}
		}
	}
	for _, pids := range [][]int{all, naming} {
		if len(pids) == 1 {
			return pids[0]
		}
	}
	return 0
}

func (z zellij) focus(ctx context.Context, p Pane) error {
	if now, _ := z.focusedPanes(ctx, p); slices.Equal(now, []string{"terminal_" + p.ID}) {
		return nil
	} else if !z.namesPanes(ctx, p) {
		return z.walkTo(ctx, p)
	}
	_, err := z.action(ctx, p, "focus-pane-id", "terminal_"+p.ID)
	return err
}

// walkTo steps through the panes of each tab, which is all that old versions
// offer. Each circle that it completes leaves the focus where it was.
func (z zellij) walkTo(ctx context.Context, p Pane) error {
	names, err := z.action(ctx, p, "query-tab-names")
	if err != nil {
		return err
	}
	for range strings.Lines(names) {
		for visited := map[string]bool{}; ; {
			now, err := z.focusedPanes(ctx, p)
			if err != nil || slices.Contains(now, "terminal_"+p.ID) {
				return err
			}
			where := strings.Join(now, " ")
			if visited[where] {
				break
			}
			visited[where] = true
			if _, err := z.action(ctx, p, "focus-next-pane"); err != nil {
				return err
			}
		}
		if _, err := z.action(ctx, p, "go-to-next-tab"); err != nil {
			return err
		}
	}
	return errors.New("zellij before 0.44 cannot be sent to a floating or hidden pane")
}

// onPane runs an action that must reach this pane and no other.
func (z zellij) onPane(ctx context.Context, p Pane, action string, args ...string) (string, error) {
	if !z.namesPanes(ctx, p) {
		return "", errOldZellij
	}
	return z.action(ctx, p, append([]string{action, "--pane-id", "terminal_" + p.ID}, args...)...)
}

func (z zellij) read(ctx context.Context, p Pane) (Screen, error) {
	lines, err := z.onPane(ctx, p, "dump-screen")
	return Screen{Text: lines}, err
}

func (z zellij) press(ctx context.Context, p Pane, key Key) error {
	var numbers []string
	for _, b := range []byte(key) {
		numbers = append(numbers, strconv.Itoa(int(b)))
	}
	_, err := z.onPane(ctx, p, "write", numbers...)
	return err
}

// paste refuses: zellij takes text only as an argument, which every user of the machine can read.
func (zellij) paste(context.Context, Pane, string) error {
	return fmt.Errorf("%w: zellij would show the prompt in the process list; start the agent with `agentlight run`", ErrNoChannel)
}

func (z zellij) split(ctx context.Context, p Pane, command []string) error {
	before, _ := z.focusedPanes(ctx, p)
	_, err := z.action(ctx, p, append([]string{"new-pane", "--close-on-exit", "--cwd=.", "--"}, command...)...)
	if err == nil && slices.Equal(before, []string{"terminal_" + p.ID}) {
		_ = z.focus(ctx, p) // a new pane takes the focus; the agent runs either way
	}
	return err
}
