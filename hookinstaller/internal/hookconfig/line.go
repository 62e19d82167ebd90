package hookconfig

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"agentlight/hooks"
)

// This file writes the command lines that agents store, and knows them
// again. Each line ends with status 0 and the neutral answer even if the hook
// is missing or crashes: otherwise Gemini blocks every prompt and Copilot every tool.

// Shell is the way in which an agent runs a stored line.
type Shell int

const (
	// Posix is sh or bash.
	Posix Shell = iota
	// LoginShell is the user's own, which may also be zsh or fish.
	LoginShell
	// PowerShell gets the line as a script, and the payload on its own stdin.
	PowerShell
	// PowerShellPipe puts the line after a '|', where a try block cannot stand.
	PowerShellPipe
	// BashOrPowerShell is either of the two, on Windows; nothing says which.
	BashOrPowerShell
	// Cmd is cmd.exe, behind a launcher that mangles every double quote.
	Cmd
	// NodeCmd is cmd.exe as Node.js starts it, with the line's quotes intact.
	NodeCmd
	// OneCommand is sh, bash or zsh, with the payload appended to the line as a here-document,
	// as Cursor's CLI does. The shell gives that to the last command, so there must be only one.
	OneCommand
)

var shellNames = []string{"posix", "login", "powershell", "powershell-pipe", "bash-or-powershell", "cmd", "node-cmd", "one-command"}

// UnmarshalText reads a shell's name in agent.json.
func (s *Shell) UnmarshalText(name []byte) error {
	*s = Shell(slices.Index(shellNames, string(name)))
	if *s < 0 {
		return fmt.Errorf("the shell %q is none of %s", name, strings.Join(shellNames, ", "))
	}
	return nil
}

// Call is one run of the hook.
type Call struct {
	Hook, Agent, Event string
	Answer             string // what the line must print
	Folder             string // where the agent starts the line, if that is known
	// Waits lets the hook wait for the user's answer, and its output reach the agent. Only Posix and BashOrPowerShell can.
	Waits bool
}

// Line returns the guarded line for c.
//
// The pipes on Windows also suit a hook that is linked as a GUI program, for
// which PowerShell would not wait otherwise.
func (s Shell) Line(c Call) (string, error) {
	if strings.ContainsFunc(c.Hook, func(r rune) bool { return r < ' ' || r == '\ufffd' }) {
		return "", fmt.Errorf("the path %q cannot be stored in a command; set AGENTLIGHT_HOME to a plainer one", c.Hook)
	}
	args, silence := " "+c.Agent+" "+c.Event, " >/dev/null 2>&1"
	if c.Waits {
		args, silence = args+" "+hooks.WaitWord, " 2>/dev/null"
	}
	end := "; exit 0"
	if c.Answer != "" {
		end = "; echo '" + c.Answer + "'" + end
	}
	switch s {
	case PowerShell:
		return "try { & " + quotePowerShell(c.Hook) + args + " 2>&1 | Out-Null } catch {}" + end, nil
	case PowerShellPipe:
		return "& " + quotePowerShell(c.Hook) + args + " 2>&1 | Out-Null" + end, nil
	case BashOrPowerShell:
		// sort is the one filter that both shells have.
		return fromHome(c.Hook, quoteForBoth) + args + " | sort" + end, nil
	case Cmd:
		path, err := unquotedPath(c)
		return "if exist " + path + " (" + path + args + ") & exit 0", err
	case NodeCmd:
		if strings.ContainsAny(c.Hook, `%"`) {
			return "", fmt.Errorf("cmd.exe would change the path %s; set AGENTLIGHT_HOME to a plainer one", c.Hook)
		}
		return `"` + c.Hook + `"` + args + " >nul 2>&1 & exit 0", nil
	}
	end = " || true"
	if c.Answer != "" {
		end = "; echo '" + c.Answer + "'"
	}
	if s == OneCommand {
		return `/bin/sh -c '"$0"` + strings.ReplaceAll(args+silence+end, `'`, `'\''`) + `' ` + fromHome(c.Hook, Quote), nil
	}
	line := fromHome(c.Hook, Quote) + args + silence + end
	if s == LoginShell { // at an unknown command, fish gives up before the ||
		line = "test -x " + fromHome(c.Hook, Quote) + " && " + line
	}
	return line, nil
}

const (
	hookName   = "agentlight-hook"
	quotedWord = `(?:'[^']*'|\\.)+`
	plainPath  = `[\w:.\\/~-]+`
	psWord     = `\(?(?:'[^']*'\+?)+\)?`
	callArgs   = ` (?P<agent>[\w-]+) [\w.-]+(?P<waits> ` + hooks.WaitWord + `)?`
	echo       = `; echo '[^']*'`
)

// lines matches a whole line in any of the forms, whatever the hook's path.
// It is compiled on use: the tray seldom needs it.
var lines = lazyRegexp(`^(?:` + strings.Join([]string{
	`(?:test -x (?:~/)?` + quotedWord + ` && )?(?P<posix>(?:~/)?` + quotedWord + `)` + callArgs + ` (?:>/dev/null 2>&1|2>/dev/null)(?: \|\| true|` + echo + `)`,
	`/bin/sh -c '"\$0"` + callArgs + ` >/dev/null 2>&1(?: \|\| true|; echo '\\''[^']*'\\'')' (?P<posix>(?:~/)?` + quotedWord + `)`,
	`(?:try \{ )?& (?P<hook>` + psWord + `)` + callArgs + ` 2>&1 \| Out-Null(?: \} catch \{\})?(?:` + echo + `)?; exit 0`,
	`(?P<hook>~?(?:'[^']*'|"[^"]*"|[\w:./-])+)` + callArgs + ` \| sort(?:` + echo + `)?; exit 0`,
	`if exist ` + plainPath + ` \((?P<hook>` + plainPath + `)` + callArgs + `\) & exit 0`,
	`"(?P<hook>[^"]+)"` + callArgs + ` >nul 2>&1 & exit 0`,
}, "|") + `)$`)

// Ours reports whether Line wrote line for this agent. A line of the user's
// that also happens to call the hook is theirs.
func Ours(line, agent string) bool { return hookIn(line, agent) != "" }

// hookIn returns the hook's path in a line of ours, and "" for any other line.
func hookIn(line, agent string) string {
	if !strings.Contains(line, hookName) {
		return ""
	}
	found := partsOf(line)
	hook := found["hook"] + unquote(found["posix"])
	silenced := found["posix"] == "" || waits(line) != strings.Contains(line, " >/dev/null 2>&1")
	if found["agent"] != agent || !silenced || !strings.HasSuffix(strings.TrimSuffix(strings.TrimRight(hook, "')"), ".exe"), hookName) {
		return ""
	}
	return hook
}

// waits reports whether a line of ours lets the hook wait.
func waits(line string) bool { return partsOf(line)["waits"] != "" }

func partsOf(line string) map[string]string {
	found := map[string]string{}
	for i, part := range lines().FindStringSubmatch(line) {
		found[lines().SubexpNames()[i]] += part
	}
	return found
}

// unquotedPath returns a path to the hook that needs no quotes. A relative one
// leaves out the user's name, where the spaces usually are.
func unquotedPath(c Call) (string, error) {
	plain := regexp.MustCompile(`^` + plainPath + `$`)
	if plain.MatchString(c.Hook) {
		return c.Hook, nil
	}
	if relative, err := filepath.Rel(c.Folder, c.Hook); err == nil && plain.MatchString(relative) {
		return relative, nil
	}
	return "", fmt.Errorf("this agent cannot run a program at %s; set AGENTLIGHT_HOME to a folder without spaces or signs", c.Hook)
}
