//go:build linux

package rig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"sync/atomic"

	"agentlight/hooks"
	"agentlight/internal/status"
)

// StandIn is a Claude Code session without Claude Code: a sleeping process on
// whose behalf the test runs the real hook. Killing it ends the session.
type StandIn struct {
	*Process
	ID string // as in `agentlight status`

	w        *World
	key, cwd string
	calls    atomic.Int64 // how many have started
}

// StandIn starts a session in the folder ~/project. It has no row until Send.
func (w *World) StandIn(project string) *StandIn {
	w.t.Helper()
	p := w.Start("sleep", "infinity")
	key := fmt.Sprint("stand-in-", p.PID)
	return &StandIn{Process: p, ID: status.ID("claude", key), w: w, key: key, cwd: w.mkdir(w.Home, project)}
}

// Send runs the hook for each event in turn, such as UserPromptSubmit,
// PreToolUse, PermissionRequest, PostToolUse and Stop.
func (s *StandIn) Send(events ...string) {
	s.w.t.Helper()
	for _, event := range events {
		_, err := output(s.Hook(event, nil))
		s.w.check(err)
	}
}

// Hook prepares the hook's command for an event. Tool events are about one Bash
// call; fields add to the payload or replace parts of it.
func (s *StandIn) Hook(event string, fields map[string]any) *exec.Cmd {
	payload := map[string]any{"session_id": s.key, "cwd": s.cwd, "hook_event_name": event}
	switch event {
	case "PreToolUse":
		s.calls.Add(1)
		fallthrough
	case "PostToolUse":
		payload["tool_use_id"] = fmt.Sprint("call-", s.calls.Load())
		fallthrough
	case "PermissionRequest":
		payload["tool_name"], payload["tool_input"] = "Bash", object{"command": "make"}
	}
	maps.Copy(payload, fields)
	data, _ := json.Marshal(payload)
	cmd := s.w.Command(Bin()+"/agentlight-hook", "claude", event)
	cmd.Stdin = bytes.NewReader(data)
	cmd.Env = append(cmd.Env, "CLAUDECODE=1", fmt.Sprint("CLAUDE_PID=", s.PID))
	return cmd
}

// Ask begins a turn and opens a request, as with answers on: its hook waits for the answer, and prints it.
func (s *StandIn) Ask(tool string, input map[string]any) *Process {
	s.w.t.Helper()
	s.Send("UserPromptSubmit")
	hook := s.Hook("PermissionRequest", object{"tool_name": tool, "tool_input": input})
	hook.Args = append(hook.Args, hooks.WaitWord)
	hook.Env = append(hook.Env, "CLAUDE_CODE_ENTRYPOINT=cli", "CLAUDE_CODE_SESSION_ATTENDED=1", "CLAUDE_CODE_SESSION_ID="+s.key)
	return s.w.StartCommand(hook)
}

type object = map[string]any
