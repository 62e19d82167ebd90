//go:build unix

package login

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
)

// launchLabel is also the id of the bundle.
const launchLabel = "agentlight.tray"

// launchAgent is launchd's format. launchd reads the folder at login, so no
// launchctl call is needed.
type launchAgent struct{}

func (launchAgent) paths(home string) []string {
	return []string{filepath.Join(home, "Library", "LaunchAgents", launchLabel+".plist")}
}

// launchLog gets what the tray prints. Its folder must exist, and macOS keeps this one.
func launchLog() string {
	home, _ := os.UserHomeDir()
	return filepath.Join(home, "Library", "Logs", "agentlight.log")
}

// Only a crash brings the tray back: Quit must mean quit, and so must a start
// that finds another tray running.
func (launchAgent) encode(program string, pairs []string) string {
	variables := ""
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		variables += "\t\t<key>" + name + "</key>\n\t\t" + plistString(value) + "\n"
	}
	return xml.Header + `<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key>
	<string>` + launchLabel + `</string>
	<key>ProgramArguments</key>
	<array>
		` + plistString(program) + `
		<string>tray</string>
	</array>
	<key>EnvironmentVariables</key>
	<dict>
` + variables + `	</dict>
	<key>AssociatedBundleIdentifiers</key>
	<string>` + launchLabel + `</string>
	<key>StandardErrorPath</key>
	` + plistString(launchLog()) + `
	<key>KeepAlive</key>
	<dict>
		<key>Crashed</key>
		<true/>
	</dict>
	<key>RunAtLoad</key>
	<true/>
	<key>LimitLoadToSessionType</key>
	<string>Aqua</string>
	<key>ProcessType</key>
	<string>Interactive</string>
</dict>
</plist>
`
}

func plistString(s string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(s)) // a Builder never fails
	return "<string>" + out.String() + "</string>"
}

func (launchAgent) decode(text string) entry {
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
	}
	if xml.Unmarshal([]byte(text), &plist) != nil || len(plist.Arguments) == 0 {
		return entry{}
	}
	return entry{program: plist.Arguments[0]}
}
