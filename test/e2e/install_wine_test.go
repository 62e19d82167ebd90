//go:build e2e && wine

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"agentlight/test/rig"
)

func TestInstallAndAutostartUnderWine(t *testing.T) {
	const user = "Ann O'Neil"
	w := rig.New(t)
	w.Setenv("USER", user)
	w.X11()
	program := popInWine(t, w)
	home := filepath.Join(".wine/drive_c/users", user)
	run := func(want string, args ...string) string {
		t.Helper()
		p := w.Start("wine", args...)
		if code := p.ExitCode(); code != 0 || !strings.Contains(p.Output(), want) {
			t.Fatalf("%v ended with %d, and should print %q:\n%s", args[1:], code, want, p.Output())
		}
		return p.Output()
	}

	const original = "\ufeff{\r\n    \"model\": \"opus\"\r\n}\r\n"
	w.WriteFile(home+"/.claude/settings.json", original)
	run("added", program, "install", "claude", "antigravity", "opencode")
	if command := gjson.Get(w.ReadFile(home+"/.claude/settings.json"), "hooks.Stop.0.hooks.0.command").Str; !strings.HasPrefix(command, `C:/users/Ann' 'O"'"Neil/`) {
		t.Errorf("Claude Code's command is %s", command)
	}
	// Wine has cmd.exe but no PowerShell, so only Antigravity's line can be run.
	run("removed", program, "uninstall", "claude")
	if got := gjson.Get(run("", program, "doctor", "--json"), "agents.#(dry_run_passed==true)#.agent").Raw; got != `["antigravity","opencode"]` {
		t.Errorf("the dry run passed for %s", got)
	}

	run("on: ", program, "autostart", "on")
	run(`agentlight.exe" tray`, "reg", "query", `HKCU\Software\Microsoft\Windows\CurrentVersion\Run`, "/v", "agentlight")
	run("Start at login: turned off", program, "uninstall")
	run("off", program, "autostart", "status")
	if _, err := os.Stat(w.Path(home + "/AppData/Local/agentlight")); err == nil || w.ReadFile(home+"/.claude/settings.json") != original {
		t.Error("the uninstall left a trace")
	}

	// From a checkout, setup copies the programs and starts the tray. The purge runs from a copy that it must remove.
	built := filepath.Join(filepath.Dir(w.WriteFile("checkout/go.mod", "module agentlight\n")), "bin")
	w.Run("install", "-D", "-t", built, program, filepath.Join(filepath.Dir(program), "agentlight-hook.exe"))
	w.Run("cp", program, built+"/agentlight-tray.exe")
	run("The light is on", built+"/agentlight.exe", "setup", "--yes")
	run(`Programs\agentlight\agentlight-tray.exe`, program, "autostart", "status")
	// Wine 8 has no Unix sockets, so no command can ask the tray to quit.
	for _, pid := range w.Members() {
		if line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)); strings.Contains(string(line), "agentlight-tray.exe") {
			_ = syscall.Kill(pid, syscall.SIGKILL) // the purge fails if it lives on
		}
	}
	run("Removed the programs", w.Path(home+"/AppData/Local/Programs/agentlight/agentlight.exe"), "uninstall", "--purge")
	if left := w.Run("find", w.Path(home+"/AppData/Local"), "-name", "agentlight*", "-not", "-path", "*/Temp/*"); left != "" {
		t.Errorf("the purge has left\n%s", left)
	}
}
