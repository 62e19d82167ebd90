//go:build unix

package desktop

import (
	"encoding/xml"
	"path/filepath"
	"strings"
)

const launchLabel = "agentlight.tray"

// launchAgent is launchd's format. launchd reads the folder at login, so no
// launchctl call is needed.
type launchAgent struct{}

func (launchAgent) paths(home string) []string {
	return []string{filepath.Join(home, "Library", "LaunchAgents", launchLabel+".plist")}
}

// There is no KeepAlive: Quit must mean quit. launchd's own PATH lacks
// Homebrew's folders, where tmux and the agents usually are.
func (launchAgent) encode(program string, pairs []string) string {
	variables := "\t\t<key>PATH</key>\n\t\t<string>/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin</string>\n"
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
