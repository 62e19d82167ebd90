package agentlogs

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/stall"
)

// Claude Code's background sessions run under its daemon, and other processes show them.

func isClaudeViewer(args []string) bool {
	i := slices.Index(args, "agents")
	return i == 1 || i == 2 && !strings.HasPrefix(args[1], "-") // after the program, or after node and its script
}

// findClients looks for the `claude attach ID` or the `claude agents` that shows a background session.
func (c *claudeReader) findClients(r hooks.Record, file gjson.Result, seen *Summary) {
	seen.Detached, seen.Steered = file.Get("unwatched").Bool(), true
	// A spare worker is started ahead of need, and is nobody's session until it is claimed.
	seen.Joined = file.Get("spare").Bool() && r.Turn.Active == 0
	if seen.Detached {
		c.viewer = proc.ID{}
		return
	}
	seen.Clients = attached(c.world.Processes, "claude", func(args []string) bool {
		return slices.ContainsFunc(args, func(id string) bool {
			return id != "" && (strings.HasPrefix(r.Session, id) || strings.HasPrefix(file.Get("jobId").Str, id))
		})
	})
	if len(seen.Clients) > 0 {
		return
	}
	// Nothing says which session a viewer has open. It is the one that stopped being unwatched just then.
	viewers := claudeViewers(c.world, r)
	if c.last.Detached && len(viewers) > 0 {
		c.viewer = viewers[0]
	}
	if slices.Contains(viewers, c.viewer) {
		viewers = []proc.ID{c.viewer}
	}
	seen.Clients, seen.Steered = viewers, len(viewers) < 2
}

// claudeViewers lists the `claude agents` that can have this session open, the last to open one first.
func claudeViewers(w World, r hooks.Record) []proc.ID {
	written, err := os.Stat(stall.Reach(claudeFile(r)))
	if err != nil {
		return nil
	}
	journal := filepath.Join(r.Home, "daemon", "attach-journal")
	entries, _ := os.ReadDir(stall.Reach(journal))
	opened := map[proc.ID]time.Time{}
	var viewers []proc.ID
	for _, entry := range entries {
		note, _ := readObject(filepath.Join(journal, entry.Name()))
		at := hooks.Millis(note.Get("startedAtEpochMs").Int())
		info, err := w.Processes.Stat(int(note.Get("pid").Int()))
		// Opening a session rewrites its file. The journal survives kill -9.
		if err == nil && note.Get("surface").Str == "fleet" && !at.Time().After(written.ModTime()) &&
			wroteClaudeFile(w, info.ID, note, at) && !slices.Contains(viewers, info.ID) {
			viewers, opened[info.ID] = append(viewers, info.ID), at.Time()
		}
	}
	slices.SortFunc(viewers, func(a, b proc.ID) int { return opened[b].Compare(opened[a]) })
	return viewers
}
