package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentlight/assets"
	"agentlight/hookinstaller"
	"agentlight/internal/desktop"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/statusd"
	"agentlight/tray"
)

func demoCommand(*app) *cobra.Command {
	var pause time.Duration
	cmd := &cobra.Command{
		Use: "demo", Short: "Play a few made-up sessions, with no agent needed", GroupID: groupLight, Args: cobra.NoArgs,
		Long: "Play a few made-up sessions through the real hook, into a temporary folder.\nYour own sessions, settings and agents are not touched.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			hook, err := hookinstaller.BundledHook()
			if err != nil {
				return err
			}
			root, err := os.MkdirTemp("", "agentlight-demo-")
			if err != nil {
				return err
			}
			defer func() { _ = os.RemoveAll(root) }()
			dirs := paths.Under(root)
			if err := os.WriteFile(dirs.Settings(), []byte(demoSettings), 0o600); err != nil {
				return err
			}
			interrupted, stop := untilInterrupted(cmd)
			defer stop()
			ctx, end := context.WithCancel(interrupted)
			defer end()

			cmd.Println("Three made-up sessions follow." +
				either(desktop.HasDisplay(), " Watch the tray and the top of the screen, and hover over either.", ""))
			live := &liveStatus{cmd: cmd}
			options, played := trayOptions(live, false), make(chan error, 1)
			options.Show = func(u statusd.Update) {
				if !u.First {
					live.show(u)
					return
				}
				// Sessions that are there at the start would not pop in.
				go func() {
					played <- playDemo(ctx, hook, root, pause)
					end()
				}()
			}
			err = tray.Run(ctx, dirs, options)
			select {
			case playErr := <-played:
				err = errors.Join(err, playErr)
			default:
			}
			if err == nil {
				cmd.Println(asStarted("\nThat was the demo. For your own agents: `agentlight install`, then `agentlight`."))
			}
			return err
		},
	}
	cmd.Flags().DurationVar(&pause, "pause", 4*time.Second, "the time between two steps")
	return cmd
}

type demoScript struct {
	PIDIn []string `json:"pid_in"` // the variables in which the agents name their process
	Steps []struct {
		Agent, Project, Event string
		Fields                map[string]any
		Pause                 bool // let the user look before the next step
	}
}

// demoSettings keeps the demo away from the user's real agents and terminals.
const demoSettings = "version = 1\nside_signals = false\n[screen]\nenabled = false\n[usage]\nenabled = false\n"

// playDemo runs the hook binary for each step, into the folder root.
func playDemo(ctx context.Context, hook, root string, pause time.Duration) error {
	var script demoScript
	if err := json.Unmarshal(assets.Demo, &script); err != nil {
		return err
	}
	env := []string{"AGENTLIGHT_HOME=" + root, "SYSTEMROOT=" + os.Getenv("SYSTEMROOT")}
	for _, variable := range script.PIDIn {
		env = append(env, variable+"="+strconv.Itoa(standIn(proc.All(), proc.Self()).PID))
	}
	for _, s := range script.Steps {
		payload := map[string]any{"session_id": s.Project, "cwd": "/demo/" + s.Project}
		maps.Copy(payload, s.Fields)
		data, err := json.Marshal(payload)
		if err != nil {
			return err
		}
		cmd := exec.CommandContext(ctx, hook, s.Agent, s.Event)
		cmd.Args[0] = paths.HookName() // without its path, even an installed hook goes by the environment
		cmd.Stdin = strings.NewReader(string(data))
		cmd.Env = env
		if err := cmd.Run(); err != nil && ctx.Err() == nil {
			return fmt.Errorf("cannot run %s: %w", paths.Short(hook), err)
		}
		if s.Pause {
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(pause):
			}
		}
	}
	return nil
}

// standIn picks the process that the sessions name as theirs: the oldest that is
// visible, since Wine and a /proc with hidepid show no pid 1. If they named this
// process, the user would count as looking at them, and no pop-in would come.
func standIn(running []proc.Info, self proc.ID) proc.ID {
	oldest := self
	for _, p := range running {
		if p.PID > 0 && (p.Start < oldest.Start || p.Start == oldest.Start && p.PID < oldest.PID) { // macOS lists its kernel as 0
			oldest = p.ID
		}
	}
	return oldest
}
