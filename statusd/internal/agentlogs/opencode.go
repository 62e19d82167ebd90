package agentlogs

import (
	"slices"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/statusd/internal/resolve"
)

// opencode keeps no file that helps. Its reader finds the `opencode attach URL`
// that shows a session of `opencode serve`.
func init() {
	all = append(all, Signals{Agent: "opencode", NewReader: func(w World) Reader { return opencodeReader{w} }})
}

type opencodeReader struct{ world World }

func (opencodeReader) Watch(hooks.Record) []string { return nil }

func (o opencodeReader) Read(r hooks.Record, _ time.Time) Summary {
	server := strings.Fields(strings.ReplaceAll(strings.Join(o.world.Processes.Args(r.Process.PID), " "), "=", " "))
	if !slices.Contains(server, "serve") && !slices.Contains(server, "web") {
		return Summary{}
	}
	port := "4096"
	if i := slices.Index(server, "--port"); i >= 0 && i+1 < len(server) {
		port = server[i+1]
	}
	// A client can switch among the server's sessions unseen, so it is not sent keys.
	return Summary{Logs: resolve.Logs{Clients: attached(o.world.Processes, "opencode", func(args []string) bool {
		return slices.ContainsFunc(args, func(url string) bool { return strings.HasSuffix(strings.TrimSuffix(url, "/"), ":"+port) })
	})}}
}
