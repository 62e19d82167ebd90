package hookconfig

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

var awkwardHomes = []string{"ann", "Ann O'Neil", "a$HOME ${PATH} $(false)", "R&D; x", "用户", "it’s “so”", "back`tick\\\\ \"q\" !x %PATH% *"}

// runners lists the shells on this machine that a form must work in.
func runners(s Shell) [][]string {
	sh := [][]string{{"sh", "-c"}, {"bash", "-c"}, {"zsh", "-fc"}, {"fish", "--no-config", "-c"}}
	pwsh := [][]string{{"pwsh", "-NoProfile", "-NonInteractive", "-Command"}}
	// PowerShell takes a second to start, so it is tried on request.
	if os.Getenv("AGENTLIGHT_TEST_PWSH") == "" {
		pwsh = nil
	}
	return map[Shell][][]string{Posix: sh[:2], LoginShell: sh, OneCommand: sh, PowerShell: pwsh, PowerShellPipe: pwsh, BashOrPowerShell: append(pwsh, sh[1])}[s]
}

func run(t *testing.T, shell []string, line, input string) (stdout, stderr string, status int) {
	t.Helper()
	cmd := exec.Command(shell[0], append(shell[1:len(shell):len(shell)], line)...)
	var out, errs strings.Builder
	cmd.Env = append(os.Environ(), "HOME="+t.TempDir())
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &errs
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

// crashingHook notes its arguments and input, then ends as a Go panic does.
func crashingHook(t *testing.T, home string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in hook is a shell script")
	}
	hook := filepath.Join(t.TempDir(), home, hookName)
	script := "#!/bin/sh\n{ echo \"$@\"; cat; } >\"$0.saw\"\necho panic >&2\nexit 2\n"
	if err := errors.Join(os.MkdirAll(filepath.Dir(hook), 0o700), os.WriteFile(hook, []byte(script), 0o700)); err != nil {
		t.Fatal(err)
	}
	return hook
}

func saw(hook string) string {
	data, _ := os.ReadFile(hook + ".saw")
	_ = os.Remove(hook + ".saw")
	return strings.TrimSuffix(string(data), "\n")
}

func TestTheLineRunsFromAnyHomeAndHidesACrashedOrDeletedHook(t *testing.T) {
	for _, form := range []Shell{Posix, LoginShell, OneCommand, PowerShell, PowerShellPipe, BashOrPowerShell} {
		for _, shell := range runners(form) {
			if _, err := exec.LookPath(shell[0]); err != nil {
				continue
			}
			for i, home := range awkwardHomes {
				if form != Posix && form != LoginShell && form != OneCommand {
					home = strings.NewReplacer(`\`, "", `"`, "", "*", "").Replace(home) // no Windows name has these
				}
				call := Call{Hook: crashingHook(t, home), Agent: "agent", Event: "Stop", Answer: []string{"", "{}"}[i%2]}
				line, err := form.Line(call)
				if err != nil || !Ours(line, "agent") || Ours(line, "other") {
					t.Fatalf("%s is not known again: %v", line, err)
				}
				if form == PowerShellPipe {
					line = "$input | " + line
				}
				for _, want := range []string{"agent Stop\npayload", ""} {
					stdout, stderr, status := run(t, shell, line, "payload")
					// Claude Code and Cursor ignore the stderr of a hook that exits 0.
					noisy := stderr != "" && form != PowerShellPipe && form != BashOrPowerShell
					if got := saw(call.Hook); got != want || strings.TrimSpace(stdout) != call.Answer || noisy || status != 0 {
						t.Errorf("%s: %s\nthe hook saw %q; stdout %q, stderr %q, status %d", shell[0], line, got, stdout, stderr, status)
					}
					_ = os.Remove(call.Hook)
				}
			}
		}
	}
}

func TestAPayloadThatIsAppendedAsAHereDocumentReachesTheHook(t *testing.T) {
	hook := crashingHook(t, "Ann O'Neil")
	line, _ := OneCommand.Line(Call{Hook: hook, Agent: "cursor", Event: "stop"})
	for _, shell := range runners(OneCommand)[:3] { // fish has no here-documents
		if _, err := exec.LookPath(shell[0]); err != nil {
			continue
		}
		stdout, stderr, status := run(t, shell, line+" <<'END'\npayload\nEND", "")
		if got := saw(hook); got != "cursor stop\npayload" || stdout+stderr != "" || status != 0 {
			t.Errorf("%s: the hook saw %q; output %q, status %d", shell[0], got, stdout+stderr, status)
		}
	}
}

func TestNoLineHoldsWhatGeminiWouldExpand(t *testing.T) {
	for _, form := range []Shell{Posix, PowerShell} {
		line, _ := form.Line(Call{Hook: "/a$HOME/${USER}/" + hookName, Agent: "gemini", Event: "Stop"})
		if regexp.MustCompile(`\$[\w{]`).MatchString(line) {
			t.Error(line)
		}
	}
}

func TestCmdGetsAPathThatNeedsNoQuotes(t *testing.T) {
	home := filepath.FromSlash("/Users/Ann O'Neil")
	call := Call{Hook: filepath.Join(home, "bin", hookName), Agent: "a", Event: "Stop", Folder: filepath.Join(home, ".gemini")}
	relative := filepath.Join("..", "bin", hookName)
	if line, err := Cmd.Line(call); err != nil || line != "if exist "+relative+" ("+relative+" a Stop) & exit 0" || !Ours(line, "a") {
		t.Errorf("got %s, %v", line, err)
	}
	call.Folder = filepath.FromSlash("/elsewhere")
	if _, err := Cmd.Line(call); err == nil {
		t.Error("a path with a space was accepted")
	}
}

func TestAUsersOwnLineIsNotOurs(t *testing.T) {
	for _, line := range []string{
		`agentlight-hook claude Stop`,
		`notify.sh && '/x/agentlight-hook' claude Stop >/dev/null 2>&1 || true`,
		`'/x/agentlight-hook' claude Stop >/dev/null 2>&1 || true; say done`,
		`'/x/agentlight-hook/other' claude Stop >/dev/null 2>&1 || true`,
	} {
		if Ours(line, "claude") {
			t.Error(line)
		}
	}
}

func TestAChainedCommandKeepsItsInputOutputAndStatus(t *testing.T) {
	const input = "{\"a\": \"%s \\n $HOME\"}\n\n"
	for _, theirs := range []string{`cat`, `input=$(cat); printf '%s\033[0m' "$input"; exit 3`, "wc -c # count\necho oops >&2", `echo 'no input'`} {
		for _, shell := range runners(Posix) {
			hook := crashingHook(t, "Ann O'Neil")
			if _, err := exec.LookPath(shell[0]); err != nil {
				continue
			}
			ours, _ := Posix.Line(Call{Hook: hook, Agent: "claude", Event: "StatusLine"})
			wantOut, _, wantStatus := run(t, shell, theirs, input)
			for _, want := range []string{"claude StatusLine\n" + strings.TrimSuffix(input, "\n"), ""} {
				out, _, status := run(t, shell, Chain(ours, theirs), input)
				if got := saw(hook); out != wantOut || status != wantStatus || got != want {
					t.Errorf("%s: %s: printed %q, status %d, the hook saw %q", shell[0], theirs, out, status, got)
				}
				_ = os.Remove(hook)
			}
		}
	}
}

func FuzzLinesAreKnownAgain(f *testing.F) {
	for _, home := range awkwardHomes {
		f.Add(home, "jq -r '.model' | sed 's/\\$//'\n")
	}
	f.Fuzz(func(t *testing.T, home, theirs string) {
		Unchain(theirs, "claude")
		for _, form := range []Shell{Posix, LoginShell, OneCommand, PowerShell, PowerShellPipe, BashOrPowerShell, Cmd} {
			line, err := form.Line(Call{Hook: home + "/" + hookName, Agent: "claude", Event: "Stop"})
			if err == nil && !Ours(line, "claude") {
				t.Fatalf("not ours: %s", line)
			}
			if got, ok := Unchain(Chain(line, theirs), "claude"); err == nil && form == Posix && (!ok || got != theirs) {
				t.Fatalf("got %q back", got)
			}
		}
	})
}
