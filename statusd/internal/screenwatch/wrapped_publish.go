package screenwatch

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"time"

	"agentlight/internal/proc"
	"agentlight/internal/stall"
	"agentlight/internal/status"
	"agentlight/internal/vt"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/resolve"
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
		if p.state != "" && (p.epoch != epoch || !proc.Alive(speaker.ID)) {
			speaker, epoch = s.findJob(p.group), p.epoch
		}
		s.published.put(status.FromOSC, s.programObservation(p.phase, app, speaker, directory))
		s.published.put(status.FromShell, s.commandObservation(ended, directory))
	}
}

func (s *Wrapped) programObservation(v phase, app string, speaker job, directory vt.Directory) *resolve.Observation {
	if v.state == "" || speaker.PID == 0 || speaker.wrapped {
		return nil
	}
	process := speaker.ID
	if s.agent != "" {
		app, process = s.agent, s.child // as the screen's observation has it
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
	observation := s.observation(status.FromOSC, v, name, title, process)
	observation.Cwd = cmp.Or(proc.Cwd(process.PID), localPath(directory), s.folder)
	return observation
}

func (s *Wrapped) commandObservation(e ending, directory vt.Directory) *resolve.Observation {
	if e.state == "" {
		return nil
	}
	observation := s.observation(status.FromShell, e.phase, "shell", e.name, s.child)
	observation.Why = "a long shell command finished"
	if e.state == status.Error {
		observation.Why = "a long shell command failed"
	}
	// The mark comes first here: PowerShell and nushell move without their process.
	observation.Cwd = cmp.Or(localPath(directory), proc.Cwd(s.child.PID), s.folder)
	return observation
}

func (s *Wrapped) observation(source status.Source, v phase, agent, title string, process proc.ID) *resolve.Observation {
	return &resolve.Observation{
		Source: source, Agent: agent, AgentName: title, Process: process, Pane: s.pane,
		State: v.state, Kind: v.kind, Since: v.since, RanSeconds: v.ran,
	}
}

// localPath returns "" unless the report names a folder on this machine. Any
// output can hold an OSC 7, and its text must not be stored unchecked.
func localPath(d vt.Directory) string {
	host, _ := os.Hostname()
	if d.Host != "" && d.Host != "localhost" && !strings.EqualFold(d.Host, host) {
		return ""
	}
	path := d.Path
	if runtime.GOOS == "windows" {
		// Only a drive's path is looked at: to stat a share is to log in to it.
		path = filepath.FromSlash(strings.TrimPrefix(path, "/"))
		if len(filepath.VolumeName(path)) != len("C:") {
			return ""
		}
	}
	if info, err := stall.Do(path, func() (os.FileInfo, error) { return os.Stat(path) }); err != nil || !info.IsDir() {
		return ""
	}
	return filepath.Clean(path)
}

// diskWait is the longest that a hung disk may keep the user from their prompt.
const diskWait = time.Second

// published is this wrapper's evidence: at most one observation from each source.
type published struct {
	writer *evidence.Writer

	mu     sync.Mutex
	latest map[status.Source]*resolve.Observation
	hidden bool
}

// put writes s, or withdraws the last one if s is nil.
func (b *published) put(source status.Source, s *resolve.Observation) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !reflect.DeepEqual(b.latest[source], s) {
		b.latest[source] = s
		b.write(source)
	}
}

// hide takes all observations off the disk, or puts them back.
func (b *published) hide(hidden bool) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		b.mu.Lock()
		defer b.mu.Unlock()
		b.hidden = hidden
		for source := range b.latest {
			b.write(source)
		}
	}()
	select {
	case <-done:
	case <-time.After(diskWait):
	}
}

func (b *published) write(source status.Source) {
	if s := b.latest[source]; s == nil || b.hidden {
		b.writer.Remove(string(source))
	} else {
		b.writer.Put(string(source), evidence.File{Observation: s})
	}
}
