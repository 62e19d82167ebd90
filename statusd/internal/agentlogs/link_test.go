package agentlogs

import (
	"testing"

	"agentlight/hooks"
	"agentlight/internal/editors"
	"agentlight/internal/proc"
	"agentlight/internal/proc/proctest"
)

func TestLinksToChats(t *testing.T) {
	world := World{Processes: proctest.Table{1: {Args: []string{"codex", "app-server"}}}}
	code := editors.ChatHost{Scheme: "vscode", Folder: "/src/my api?"}
	for _, c := range []struct {
		agent string
		host  editors.ChatHost
		want  string
	}{
		{"copilot", code, "vscode://file/src/my%20api%3F?session=vscode-chat-session%3A%2F%2Flocal%2FYS9iJmM"},
		{"copilot", editors.ChatHost{Scheme: "vscode"}, ""},
		{"claude", editors.ChatHost{Scheme: "cursor"}, "cursor://anthropic.claude-code/open?session=a%2Fb%26c"},
		{"claude", editors.ChatHost{Programs: []string{"claude"}}, ""},
		{"codex", code, "vscode://openai.chatgpt/local/a%2Fb&c"},
		{"codex", editors.ChatHost{Programs: []string{"codex"}}, "codex://threads/a%2Fb&c"},
		{"codex", editors.ChatHost{Programs: []string{"zed"}}, ""},
	} {
		if got := For(c.agent).Link(world, hooks.Record{Session: "a/b&c", Lapses: true, Process: proc.ID{PID: 1}}, c.host); got != c.want {
			t.Errorf("%s in %+v: got %q, want %q", c.agent, c.host, got, c.want)
		}
	}
}
