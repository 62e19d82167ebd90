package hookconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"agentlight/internal/files"
)

// plugin is a file of code that is ours from end to end.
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
	hook, err := json.Marshal(want.Hook)
	return []byte(pluginMark + " Installing again overwrites any edit.\n" + strings.ReplaceAll(p.source, `"@HOOK@"`, string(hook))), err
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
	_, hook, _ := bytes.Cut(data, []byte("\nconst hook = "))
	return []Entry{{Event: PluginEvent, Hook: gjson.ParseBytes(hook).Str}}, nil
}

func (plugin) ours(data []byte) bool { return bytes.Contains(data, []byte(pluginMark)) }
