//go:build e2e

package e2e

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"agentlight/internal/status"
	"agentlight/test/ptytest"
	"agentlight/test/rig"
)

// wrapperShell is a shell with start-up files as a user might have them: a
// prompt that shows the last status, a hook that is assigned, and a command.
type wrapperShell struct {
	name, program string
	files         map[string]string
	again         string // loads the snippet
	optional      bool   // Debian has no package of it
}

var wrapperShells = []wrapperShell{
	{name: "bash", program: "bash", again: `eval "$(agentlight shell-init bash)"`, files: map[string]string{
		".bashrc": "set -u\nalias mine='echo own-$((6*7))'\nPROMPT_COMMAND='PS1=\"own[$?]> \"'\n",
	}},
	{name: "zsh", program: "zsh", again: `eval "$(agentlight shell-init zsh)"`, files: map[string]string{
		".zshenv":    "export ZDOTDIR=~/zsh\nanswer=42\n",
		"zsh/.zshrc": "setopt no_unset\nmine() { [[ $ZDOTDIR == ~/zsh ]] && echo own-$answer }\ntheme() { PS1='own[%?]> ' }\nprecmd_functions=(theme)\n",
	}},
	{name: "fish", program: "fish", again: "agentlight shell-init fish | source", files: map[string]string{
		".config/fish/config.fish":                "function mine; echo own-(math 6 x 7); end\n",
		".config/fish/functions/fish_prompt.fish": "function fish_prompt; echo \"own[$status]> \"; end\n",
		// Without this folder fish starts by reading every manual page.
		".local/share/fish/generated_completions/none": "",
	}},
	{name: "powershell", program: "pwsh", optional: true, again: "agentlight shell-init powershell | Out-String | Invoke-Expression", files: map[string]string{
		".config/powershell/Microsoft.PowerShell_profile.ps1": "Set-StrictMode -Version Latest\nfunction mine { \"own-$(6*7)\" }\n" +
			"function prompt { if ($?) { 'own[0]> ' } else { \"own[$LASTEXITCODE]> \" } }\n",
	}},
	{name: "nushell", program: "nu", optional: true, again: "$env.config.shell_integration.osc133 = true", files: map[string]string{
		".config/nushell/config.nu": "def mine [] { $\"own-(6 * 7)\" }\n$env.config.shell_integration.osc133 = false\n" +
			"$env.PROMPT_COMMAND = {|| $\"own[($env.LAST_EXIT_CODE)]\" }\n$env.config.show_banner = false\n",
	}},
}

func (s wrapperShell) world(t *testing.T) *rig.World {
	t.Parallel()
	if _, err := exec.LookPath(s.program); err != nil && s.optional {
		t.Skip(s.program + " is not installed")
	}
	rig.Need(t, s.program)
	w := rig.New(t)
	w.Setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
	w.Setenv("POWERSHELL_UPDATECHECK", "Off")
	for path, content := range s.files {
		w.WriteFile(path, content)
	}
	w.WriteFile("api/a b%c/file", "")
	return w
}

func TestShellsGetMarksAfterTheirOwnFiles(t *testing.T) {
	for _, shell := range wrapperShells {
		t.Run(shell.name, func(t *testing.T) {
			w := shell.world(t)
			term := ptytest.Start(t, w.Command("agentlight", "shell", shell.name),
				[2]string{"\x1b[6n", "\x1b[1;1R"}, [2]string{"\x1b[c", "\x1b[?62c"}, [2]string{"\x1b[0c", "\x1b[?62c"})
			// enter returns what the line prints, and checks the marks and the user's prompt after it.
			enter := func(line, code string) string {
				t.Helper()
				term.Type(line + "\r")
				printed := term.Await(`(?s)\x1b\]133;C(.*?)\x1b\]133;D;` + code + `\b(.*?)\x1b\]133;A.*?own\[` + code + `\].*?\x1b\]133;B`)
				if regexp.MustCompile(`\x1b\]133;[CD]`).MatchString(printed[1] + printed[2]) {
					t.Errorf("%s: a mark came twice in %q", line, printed[0])
				}
				return printed[0]
			}
			term.Await(`(?s)\x1b\]133;A.*?own\[0\].*?\x1b\]133;B`)
			if got := enter("mine", "0"); !strings.Contains(got, "own-42") {
				t.Errorf("the user's own command printed %q", got)
			}
			enter(shell.again, "0")
			enter("sh -c 'exit 3'", "3")
			if got := enter("cd 'a b%c'", "0"); !regexp.MustCompile(`\x1b\]7;file://[^/]*/.*/api/a( |%20)b%(25)?c`).MatchString(got) {
				t.Errorf("no folder in %q", got)
			}
			term.Type("exit 6\r")
			if got := term.Wait().ExitStatus(); got != 6 {
				t.Errorf("exit status %d", got)
			}
			for path, content := range shell.files {
				if w.ReadFile(path) != content {
					t.Errorf("%s was changed", path)
				}
			}
			if left, _ := filepath.Glob(filepath.Join(w.Getenv("TMPDIR"), "agentlight-*")); left != nil {
				t.Errorf("left behind: %v", left)
			}
		})
	}
}

func TestShellInsideItselfOrWithArgumentsGetsNoMarks(t *testing.T) {
	w := wrapperShells[0].world(t)
	term := ptytest.Start(t, w.Command("agentlight", "shell", "bash"))
	term.Await(`133;B`)
	term.Type("agentlight shell bash\r")
	if between := term.Await(`(?s)133;C(.*?)own\[0\]`)[1]; strings.Contains(between, "133;") {
		t.Errorf("the inner shell wrote %q", between)
	}
	own := ptytest.Start(t, w.Command("agentlight", "shell", "bash", "-i"))
	if before := own.Await(`(?s).*?own\[0\]`)[0]; strings.Contains(before, "133;") {
		t.Errorf("the shell with arguments wrote %q", before)
	}
}

// Each takes a real 15 s, so all run at once, in one world.
func TestShellsReportLongCommands(t *testing.T) {
	t.Parallel()
	rig.Need(t, "less")
	w := rig.New(t)
	w.Setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
	build := w.WriteFile("build", "#!/bin/sh\necho begun\nread go\nsleep 15\nexit $1\n")
	start := func(shell wrapperShell, project, line string) *rig.Pane {
		for path, content := range shell.files {
			w.WriteFile(path, content)
		}
		pane := w.PaneIn(filepath.Dir(w.WriteFile(project+"/notes", "some text\n")), "agentlight", "shell", shell.name)
		pane.Await(`own\[0\]`)
		pane.Enter(line)
		return pane
	}
	// The wrapper counts from when it reads the mark, which on a busy machine is well after the start.
	startBuild := func(shell wrapperShell, project, args string) *rig.Pane {
		pane := start(shell, project, build+" "+args)
		pane.Await(`^begun`)
		pane.Press("Enter")
		return pane
	}
	bash := wrapperShells[0]
	pager, interrupted := start(bash, "pager", "less -X notes"), start(bash, "interrupted", "sleep 600")
	fine := startBuild(bash, "fine", "0")
	var failing []string
	for _, shell := range wrapperShells {
		if _, err := exec.LookPath(shell.program); err == nil {
			startBuild(shell, shell.name, "2 secret-argument")
			failing = append(failing, shell.name)
		}
	}

	w.Reaches("fine", status.Done)
	for _, project := range failing {
		if row := w.Reaches(project, status.Error); row.AgentName != "build" || row.RanSeconds < 15 || row.Source != status.FromShell {
			t.Errorf("%+v", row)
		}
	}
	if found, _ := w.Try("grep", "-rl", "secret-argument", w.Dirs.State); found != "" {
		t.Errorf("the command line is in %s", found)
	}
	pager.Press("q")
	interrupted.Press("C-c")
	pager.Await(`(?s)some text.*own\[0\]`)
	interrupted.Await(`own\[130\]`)
	w.Settles("pager", rig.Gone)
	w.Settles("interrupted", rig.Gone)
	fine.Enter("true")
	w.Reaches("fine", rig.Gone)
}
