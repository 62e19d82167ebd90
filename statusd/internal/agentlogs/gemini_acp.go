package agentlogs

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// Under the Agent Client Protocol, Gemini CLI runs hooks only at a turn's start and finish. The rest is read from its transcript.

const (
	// geminiQuickTool is how long a call that needs no approval takes to end, or to start its command.
	geminiQuickTool = 700 * time.Millisecond
	// geminiSilence is how long a transcript may stand still before a cancel that left no line becomes likely.
	geminiSilence = 45 * time.Second
)

// geminiNeverAsks lists the tools that may take long and need no approval.
var geminiNeverAsks = []string{
	"read_file", "read_many_files", "glob", "grep_search", "list_directory", "google_web_search", "invoke_agent", "codebase_investigator",
}

// speaksACP is true for a program that an editor has started with the flag that Gemini CLI and Qwen Code share.
func speaksACP(processes proc.Table, r hooks.Record) bool {
	return slices.ContainsFunc(processes.Args(r.Process.PID), func(arg string) bool { return arg == "--acp" || arg == "--experimental-acp" })
}

// geminiSteps is how the transcript says that the turn stands. Its last line decides.
type geminiSteps struct {
	at      time.Time // of that line
	waiting string    // the tool of the next call that has not ended; it asks or runs
	stopped bool      // the turn was cut short
	prompt  bool      // the line was the user's, or a tool's result
	running bool      // a command has been seen to start since
}

func (s *geminiSteps) take(line gjson.Result, written time.Time) {
	next := geminiSteps{at: timeOf(line.Get("timestamp"), written)}
	switch patch := line.Get("$patch"); {
	case line.Get("type").Str == "user":
		next.prompt = true
	case line.Get("type").Str == "gemini":
		for _, call := range line.Get("toolCalls").Array() {
			// A long input can put the status beyond the part of the line that is read.
			if state := call.Get("status").Str; next.waiting == "" && (state == "scheduled" || state == "") {
				next.waiting = strings.Clone(call.Get("name").Str)
			}
			if at := timeOf(call.Get("timestamp"), time.Time{}); at.After(next.at) {
				next.at = at
			}
			next.stopped = next.stopped || strings.Contains(call.Get("result").Raw, "Command was cancelled by user")
		}
	case line.Get("$rewindTo").Exists(), patch.Get("removeIds").Exists() && !patch.Get("orderIds").Exists(),
		patch.Exists() && s.prompt && !gjson.Valid(line.Raw):
		next.stopped = true // a prompt that got no reply is taken back; a compaction would reorder too
	default:
		return
	}
	*s = next
}

// readSteps adds the requests and cancels of an open turn to seen.
func (g *geminiReader) readSteps(r hooks.Record, now time.Time, seen *Summary) {
	steps := &g.log.steps
	if !r.Turn.Open() || !speaksACP(g.world.Processes, r) {
		return
	}
	if steps.at.Before(r.Turn.Active.Time()) {
		steps = &geminiSteps{at: r.Turn.Active.Time()}
	}
	if steps.waiting == "run_shell_command" && !steps.running {
		steps.running = slices.ContainsFunc(g.world.Processes.Children(r.Process.PID), func(child proc.Info) bool {
			return g.world.Processes.StartedAt(child.ID).After(steps.at.Add(-20 * time.Millisecond)) // a start is known to a tick
		})
	}
	switch asked := steps.at.Add(geminiQuickTool); {
	case steps.stopped:
		seen.End = g.cutShort(r, steps.at, now, seen)
		return
	case steps.running:
		return
	case steps.waiting == "" || slices.Contains(geminiNeverAsks, steps.waiting):
	case now.Before(asked):
		seen.readAgain(asked)
	default:
		seen.Current = resolve.OwnStatus{State: status.AwaitingInput, Kind: status.Permission, Since: steps.at}
		seen.Poll = steps.waiting == "run_shell_command"
	}
	// A cancel at a dialog leaves no line.
	doubt := steps.at.Add(geminiSilence)
	if seen.MissesCancel = !now.Before(doubt); !seen.MissesCancel {
		seen.readAgain(doubt)
	}
}
