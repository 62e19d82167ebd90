package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"agentlight/internal/paths"
	"agentlight/internal/proc"
)

// This file plays made-up sessions through the real hook.

type fields = map[string]any

type step struct {
	agent, project, event string
	fields                fields
	pause                 bool // let the user look before the next step
}

func script() []step {
	bash := fields{"tool_name": "Bash", "tool_input": fields{"command": "make test"}}
	question := fields{"tool_name": "AskUserQuestion"}
	return []step{
		{"claude", "api", "UserPromptSubmit", nil, false},
		{"copilot", "web", "UserPromptSubmit", nil, false},
		{"claude", "docs", "UserPromptSubmit", nil, true},
		{"claude", "api", "PreToolUse", bash, false},
		{"claude", "api", "PermissionRequest", bash, true},
		{"copilot", "web", "PreToolUse", question, true},
		{"claude", "api", "PostToolUse", bash, false},
		{"copilot", "web", "PostToolUse", question, true},
		{"claude", "api", "Stop", nil, false},
		{"copilot", "web", "Stop", nil, true},
		{"claude", "docs", "StopFailure", fields{"error": "rate_limit"}, true},
	}
}

// demoSettings keeps the demo away from the user's real agents and terminals.
const demoSettings = "version = 1\nside_signals = false\n[screen]\nenabled = false\n[usage]\nenabled = false\n"

// playDemo runs the hook binary for each step, into the folder root.
func playDemo(ctx context.Context, hook, root string, pause time.Duration) error {
	pid := strconv.Itoa(standIn(proc.All(), proc.Self()).PID)
	for _, s := range script() {
		payload := fields{"session_id": s.project, "cwd": "/demo/" + s.project}
		maps.Copy(payload, s.fields)
		data, err := json.Marshal(payload)
		if err != nil {
			return err
		}
		cmd := exec.CommandContext(ctx, hook, s.agent, s.event)
		cmd.Args[0] = paths.HookName() // without its path, even an installed hook goes by the environment
		cmd.Stdin = strings.NewReader(string(data))
		cmd.Env = []string{"AGENTLIGHT_HOME=" + root, "CLAUDE_PID=" + pid, "COPILOT_LOADER_PID=" + pid, "SYSTEMROOT=" + os.Getenv("SYSTEMROOT")}
		if err := cmd.Run(); err != nil && ctx.Err() == nil {
			return fmt.Errorf("cannot run %s: %w", paths.Short(hook), err)
		}
		if s.pause {
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(pause):
			}
		}
	}
	return nil
}

// standIn picks the process that the sessions name as theirs: the oldest in
// sight, since Wine and a /proc with hidepid show no first one. Were it this
// one, the user would count as looking at them, and no pop-in would come.
func standIn(running []proc.Info, self proc.ID) proc.ID {
	oldest := self
	for _, p := range running {
		if p.PID > 0 && (p.Start < oldest.Start || p.Start == oldest.Start && p.PID < oldest.PID) { // macOS lists its kernel as 0
			oldest = p.ID
		}
	}
	return oldest
}
