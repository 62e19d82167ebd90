package cards

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"agentlight/internal/status"
)

func (b *builder) command() {
	command, found := b.take("command", "cmd")
	if !found {
		return
	}
	command = withoutShell(command)
	b.Form, b.Lead = status.FormCommand, command
	if folder, _ := b.take("workdir", "cwd", "directory", "dir_path"); folder != "" {
		b.Folder = b.absolute(folder)
	}
	if real := b.resolve(b.Folder); b.Folder != "" && real != b.resolve(b.Project) {
		b.state(status.FactFolder, real)
	}
	_, disabled := b.takeIf("dangerouslyDisableSandbox", func(v gjson.Result) bool { return v.Type == gjson.True })
	_, escalated := b.takeIf("sandbox_permissions", func(v gjson.Result) bool { return v.Str == "require_escalated" })
	if disabled || escalated {
		b.state(status.FactSandbox, "")
	}
	b.add(status.LineCode, withReturnsMarked(command))
	if reason, _ := b.take("description", "justification", "reason"); reason != "" {
		b.add(status.LineNote, reason)
	}
}

// withReturnsMarked shows carriage returns where they change what a shell runs: after
// a backslash one ends the command, and on only some lines it hides the end of a here-document.
func withReturnsMarked(command string) string {
	if lineEnds(command) == mixedEnds || strings.Contains(command, "\\\r\n") {
		return strings.ReplaceAll(command, "\r", "‹U+000D›")
	}
	return command
}

// usualShell matches the call that an agent puts round a command. A shell from any other folder could be any program, and stays in view.
var usualShell = regexp.MustCompile(`^(?:/(?:usr/(?:local/)?|opt/homebrew/)?bin/)(?:ba|z|da)?sh -l?c |^(?:ba|z)?sh -l?c `)

// withoutShell returns what `bash -lc '…'` runs, or the line as it is if it does anything more.
func withoutShell(line string) string {
	call := usualShell.FindString(line)
	if call == "" {
		return line
	}
	var script strings.Builder
	for rest := line[len(call):]; rest != ""; {
		piece := literalPiece.FindStringSubmatch(rest)
		if piece == nil {
			return line
		}
		script.WriteString(piece[1] + escaped.ReplaceAllString(piece[2], "$1") + piece[3] + piece[4])
		rest = rest[len(piece[0]):]
	}
	return script.String()
}

var (
	// literalPiece matches a part of one shell word that expands to nothing but itself: in single quotes, in double quotes, escaped or bare.
	literalPiece = regexp.MustCompile(`^(?:'([^']*)'|"((?:[^"\\$` + "`" + `]|\\["\\$` + "`" + `])*)"|\\(.)|([\w./:=,+@%-]+))`)
	escaped      = regexp.MustCompile(`\\(.)`)
)
