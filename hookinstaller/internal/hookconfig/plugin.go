package hookconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentlight/internal/files"
)

// plugin is a file of code that we wrote from end to end.
type plugin struct{ source string }

// PluginEvent names the one entry of a plugin, which stands for every event.
const PluginEvent = "plugin"

// pluginMark begins the file in every release.
const pluginMark = "// Installed by agentlight."

// IsPlugin reports whether our file is code that an upgrade should renew.
func (d Dialect) IsPlugin() bool {
	_, ok := d.Format.(plugin)
	return ok
}

func (p plugin) Add(data []byte, want Want) ([]byte, error) {
	if len(data) > 0 && !p.ours(data) {
		return nil, errors.New("agentlight did not write this file; move it away")
	}
	return p.render(want.Hook), nil
}

func (p plugin) render(hook string) []byte {
	quoted, _ := json.Marshal(hook) // a string always encodes
	return []byte(pluginMark + " Installing again sets any edit aside.\n" + strings.ReplaceAll(p.source, `"@HOOK@"`, string(quoted)))
}

// unedited is what this release writes for the hook that data names.
func (p plugin) unedited(data []byte) []byte {
	if hook := hookOfPlugin(data); strings.Contains(hook, hookName) {
		return p.render(hook)
	}
	return p.render(hookName)
}

func hookOfPlugin(data []byte) string {
	_, hook, _ := bytes.Cut(data, []byte("\nconst hook = "))
	return gjson.ParseBytes(hook).Str
}

// Edits cannot tell another release's plugin from an edited one. The installer's receipt can.
func (p plugin) Edits(data []byte) []Edit {
	if !p.ours(data) || bytes.Equal(data, p.unedited(data)) {
		return nil
	}
	return []Edit{{ID: PluginEvent, Text: string(data)}}
}

func (p plugin) Masked(data []byte) string {
	own := slices.Collect(strings.Lines(string(p.unedited(data))))
	var out strings.Builder
	for line := range strings.Lines(string(data)) {
		if !slices.Contains(own, line) {
			line = hidden + "\n"
		}
		out.WriteString(line)
	}
	return out.String()
}

func (p plugin) Strip(now files.Content, original *files.Content) (files.Content, error) {
	switch {
	case !p.ours(now.Data):
		return now, nil
	case original != nil:
		return *original, nil
	}
	return files.Content{}, nil
}

func (p plugin) Entries(data []byte) ([]Entry, error) {
	if !p.ours(data) {
		return nil, nil
	}
	return []Entry{{Event: PluginEvent, Hook: hookOfPlugin(data)}}, nil
}

func (plugin) ours(data []byte) bool { return bytes.Contains(data, []byte(pluginMark)) }
