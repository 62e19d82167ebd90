package screenwatch

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/internal/vt"
	"agentlight/statusd/internal/evidence"
)

// publish writes what the sequences have said. They are folded as they pass, so
// however far this falls behind, it skips only states that are already over.
func (s *Wrapped) publish(ctx context.Context) {
	var speaker job
	for epoch := -1; ; {
		select {
		case <-ctx.Done():
			return
		case <-s.said:
		}
		s.mu.Lock()
		p, app, ended, directory := s.program, s.program.app(), s.ending, s.directory
		s.mu.Unlock()
		if p.state != "" && (p.epoch != epoch || !speaker.Alive()) {
			speaker, epoch = s.findJob(p.group), p.epoch
		}
		s.board.put(status.FromOSC, s.programSighting(p.verdict, app, speaker, directory))
		s.board.put(status.FromShell, s.commandSighting(ended, directory))
	}
}

func (s *Wrapped) programSighting(v verdict, app string, speaker job, directory vt.Directory) *evidence.Observation {
	if v.state == "" || speaker.PID == 0 || speaker.wrapped {
		return nil
	}
	process := speaker.ID
	if s.agent != "" {
		app, process = s.agent, s.child // as the screen's sighting has it
	}
	if app == "" && speaker.agent != nil {
		app = speaker.agent.Name
	}
	title := cmp.Or(app, speaker.name())
	name := strings.ToLower(title)
	if library, _ := s.setup(); name != "" {
		if agent, err := library.Find(name); err == nil {
			name, title = agent.Name, agent.DisplayName
		}
	}
	sighting := s.sighting(status.FromOSC, v, name, title, process)
	sighting.Cwd = cmp.Or(proc.Cwd(process.PID), localPath(directory), s.folder)
	return sighting
}

func (s *Wrapped) commandSighting(e ending, directory vt.Directory) *evidence.Observation {
	if e.state == "" {
		return nil
	}
	sighting := s.sighting(status.FromShell, e.verdict, "shell", e.name, s.child)
	if sighting.Why = "a long shell command finished"; e.state == status.Error {
		sighting.Why = "a long shell command failed"
	}
	// The mark comes first here: PowerShell and nushell move without their process.
	sighting.Cwd = cmp.Or(localPath(directory), proc.Cwd(s.child.PID), s.folder)
	return sighting
}

func (s *Wrapped) sighting(source status.Source, v verdict, agent, title string, process proc.ID) *evidence.Observation {
	return &evidence.Observation{
		Source: source, Agent: agent, AgentName: title, Process: process, Pane: s.pane,
		State: v.state, Kind: v.kind, Since: v.since, RanSeconds: v.ran,
	}
}

// localPath returns "" unless the report names a folder on this machine. Any
// output can hold an OSC 7, and its text must not be stored on its word alone.
func localPath(d vt.Directory) string {
	host, _ := os.Hostname()
	if d.Host != "" && d.Host != "localhost" && !strings.EqualFold(d.Host, host) {
		return ""
	}
	path := d.Path
	if runtime.GOOS == "windows" {
		// Only a drive's path is looked at: to stat a share is to log in to it.
		if path = filepath.FromSlash(strings.TrimPrefix(path, "/")); len(filepath.VolumeName(path)) != len("C:") {
			return ""
		}
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return ""
	}
	return filepath.Clean(path)
}
