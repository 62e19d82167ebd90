//go:build linux

package rig

import (
	"archive/zip"
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

//go:embed probe
var probe embed.FS

const vscodeSettings = `{
  "workbench.startupEditor": "none", "window.confirmBeforeClose": "never", "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false, "terminal.integrated.gpuAcceleration": "off",
  "chat.disableAIFeatures": false, "chat.byokUtilityModelDefault": "mainAgent"
}`

// VSCode is real VS Code with Copilot Chat: code-server, shown by Chromium on the world's
// desktop. It is signed out, and uses the fake model through its setting for a model of one's own.
type VSCode struct {
	Data string // its data folder

	w     *World
	asked int
}

// VSCode starts the editor on the Project folder, and waits until its chat works. Call X11 first.
func (w *World) VSCode() *VSCode {
	w.t.Helper()
	Need(w.t, "code-server", "chromium")
	v := &VSCode{w: w, Data: w.Path(".local/share/code-server")}
	w.WriteFile(filepath.Join(v.Data, "User/settings.json"), vscodeSettings)
	w.WriteFile(filepath.Join(v.Data, "User/chatLanguageModels.json"), fmt.Sprintf(`[{"name": "Fake", "vendor": "customendpoint", "apiType": "chat-completions",
		"models": [{"id": "fake", "name": "Fake", "url": %q, "toolCalling": true, "maxInputTokens": 128000, "maxOutputTokens": 4096}]}]`,
		w.Model().URL+"/vscode/v1/chat/completions"))
	w.mkdir(w.Home, "probe")
	var vsix bytes.Buffer
	archive := zip.NewWriter(&vsix)
	for _, name := range []string{"package.json", "extension.js"} {
		data, _ := probe.ReadFile("probe/" + name)
		entry, _ := archive.Create("extension/" + name) // into memory
		_, _ = entry.Write(data)
	}
	w.check(archive.Close())
	w.Run("code-server", "--install-extension", w.WriteFile(filepath.Join(w.Root, "probe.vsix"), vsix.String()))

	address := fmt.Sprint("127.0.0.1:", w.FreePort())
	server := w.Start("code-server", "--auth", "none", "--bind-addr", address, "--disable-telemetry", "--disable-update-check", "--disable-workspace-trust")
	w.Until("code-server listens", func() bool { return strings.Contains(server.Output(), "listening on http") })
	w.StartCommand(w.desktopCommand("chromium", "--no-sandbox", "--test-type", "--no-first-run", "--disable-gpu", "--disable-background-networking",
		"--disable-component-update", "--password-store=basic", "--start-maximized", "--app=http://"+address+"/?folder="+w.Project))

	// Copilot Chat stays off until the list of models has been opened, which works only once it has loaded.
	var opened time.Time
	w.Until("VS Code offers the fake model", func() bool {
		if time.Since(opened) > 10*time.Second {
			opened = time.Now()
			v.Begin("workbench.action.chat.manage")
		}
		return slices.ContainsFunc(v.Do("probe.models").Array(), func(id gjson.Result) bool { return id.Str == "fake" })
	})
	v.Do("workbench.action.closeAllEditors")
	return v
}

// Begin starts one of the editor's commands, and returns the file that will hold its result.
func (v *VSCode) Begin(command ...any) string {
	v.w.t.Helper()
	v.asked++
	name := v.w.Path(fmt.Sprint("probe/", v.asked))
	data, err := json.Marshal(command)
	v.w.check(err)
	v.w.check(os.Rename(v.w.WriteFile(name, string(data)), name+".ask"))
	return name + ".answer"
}

// Do runs one of the editor's commands with its arguments, and returns the result.
func (v *VSCode) Do(command ...any) gjson.Result {
	v.w.t.Helper()
	file := v.Begin(command...)
	v.w.Until(fmt.Sprint("VS Code has run ", command[0]), func() bool { return strings.HasSuffix(v.w.ReadFile(file), "\n") })
	answer := gjson.Parse(v.w.ReadFile(file))
	if failure := answer.Get("error"); failure.Exists() {
		v.w.t.Fatalf("%s: %s", command[0], failure)
	}
	return answer.Get("result")
}
