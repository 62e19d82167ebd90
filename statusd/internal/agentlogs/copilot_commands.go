package agentlogs

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentlight/hooks"
)

const (
	// ruleLag is how soon after its hook a command has been checked against the user's rules.
	ruleLag = 3 * time.Second
	// startLag is how long a command that nobody was asked about may take to start, or to ask for a terminal.
	startLag = 2 * time.Second
)

// commandLog is what VS Code's terminal log has said. Unlike a chat's file it is written at once,
// but it is shared by all windows, and its lines name no chat.
type commandLog struct {
	logs      textLogs
	unmatched []time.Time // the latest commands that no rule allowed
	started   time.Time
}

func terminalLogs(data string) []string {
	windows := editorWindows(data)
	if windows == nil {
		return nil
	}
	return []string{filepath.Join(windows[0], "..", "terminal.log")}
}

func (c *commandLog) take(at time.Time, message string) {
	const kept = 64
	switch rule, isRule := strings.CutPrefix(message, "RunInTerminalTool#CommandLineAutoApproveAnalyzer: "); {
	case isRule && (strings.HasPrefix(rule, "Command line NOT auto-approved") || strings.Contains(rule[:min(len(rule), 40)], " DENIED auto approval")):
		c.unmatched = append(c.unmatched[max(len(c.unmatched)+1-kept, 0):], at)
	case at.Before(c.started):
	case strings.HasPrefix(message, "RunInTerminalTool: Using "), strings.HasPrefix(message, "ToolTerminalCreator#createTerminal: "):
		c.started = at
	}
}

// withCommandLog corrects the start of a wait, as the chat's file has it, by the terminal log.
// It also returns when the wait was answered, and when to look again.
func (l *localReader) withCommandLog(saved time.Time, r hooks.Record, data string, now time.Time) (since, answered, again time.Time) {
	log, hooked := &l.commands, r.Turn.Active.Time()
	_ = log.logs.follow(withRotated(terminalLogs(data)), hooked, editorLine, log.take) // it only hastens what the chat's file says
	if !log.started.Before(hooked) {
		if log.started.Before(saved) || len(l.otherChats(r, data, hooked.Add(-ruleLag))) > 0 {
			return saved, answered, again
		}
		return since, log.started, again
	}
	i := slices.IndexFunc(log.unmatched, func(at time.Time) bool { return !at.Before(hooked) && at.Sub(hooked) < ruleLag })
	if i < 0 || r.Updated != r.Turn.Active {
		return saved, answered, again
	}
	// A mode that approves everything logs the same line, and then starts the command.
	due := log.unmatched[i].Add(startLag)
	switch {
	case !saved.IsZero() && saved.Before(due):
	case now.Before(due):
		again = due
	case !l.chat.waits && l.chat.saved.After(log.unmatched[i].Add(time.Second)):
	case !slices.ContainsFunc(l.otherChats(r, data, now), func(other hooks.Record) bool { return other.Turn.Active.Time().Sub(hooked).Abs() < ruleLag }):
		return due, answered, again
	}
	return saved, answered, again
}
