package screenwatch

import (
	"context"
	"os"
	"sync"
	"time"

	"agentlight/assets"
	"agentlight/internal/config"
	"agentlight/internal/pane"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/screenrules"
	"agentlight/internal/status"
	"agentlight/internal/vt"
	"agentlight/internal/watch"
	"agentlight/internal/wrapper"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/resolve"
)

// Wrapped is the wrapper.Observer of one command. It turns the command's OSC 7501
// reports, its shell's prompt marks and its screen into evidence, and answers on
// the wrapper's socket. It needs no daemon.
type Wrapped struct {
	dirs      paths.Dirs
	agent     string // as the user named it, or ""
	folder    string // where the command started
	pane      pane.IDs
	socket    *wrapper.Server // nil if none could be made
	screen    vt.Terminal
	published published
	ctx       context.Context
	stop      context.CancelFunc
	keeper    config.Keeper
	gate      Gate

	// Each holds one signal: there was output; a sequence changed what is below.
	drawn, said chan struct{}

	// These are set by Started.
	terminal *wrapper.Terminal
	child    proc.ID
	naming   *time.Timer

	// mu is taken on the output path, so it is never held across a system call that can block.
	mu        sync.Mutex
	settings  config.Screen
	library   *screenrules.Library
	program   oscProgram
	command   command
	ending    ending
	directory vt.Directory
}

// Gate says what a process may do on the socket at the given path. dialogShows
// tells it whether the terminal shows a dialog of the named agent's.
type Gate func(pid int, socket string, dialogShows func(agent string) bool) wrapper.Rights

// NewWrapped prepares to follow a command. Close it when the command has ended.
func NewWrapped(dirs paths.Dirs, agent string, gate Gate) *Wrapped {
	s := &Wrapped{
		dirs: dirs, agent: agent, gate: gate,
		published: published{writer: evidence.NewWriter(dirs, nil), latest: map[status.Source]*resolve.Observation{}},
		library:   screenrules.Open(assets.Rules(), dirs.Rules()),
		drawn:     make(chan struct{}, 1), said: make(chan struct{}, 1),
	}
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.folder, _ = os.Getwd()
	s.socket, _ = wrapper.Listen() // without it the command is followed, and cannot be answered
	s.pane = pane.FromEnv(func(name string) string {
		if name == pane.WrapperSocket {
			return s.socketPath()
		}
		return os.Getenv(name)
	})
	s.loadSettings()
	return s
}

// Env is the entry to add to the command's environment. It hides an outer wrapper's.
func (s *Wrapped) Env() string { return pane.WrapperSocket + "=" + s.socketPath() }

func (s *Wrapped) socketPath() string {
	if s.socket == nil {
		return ""
	}
	return s.socket.Path()
}

// Close withdraws the evidence and removes the socket. It waits for no screen.
func (s *Wrapped) Close() {
	s.stop()
	if s.socket != nil {
		_ = s.socket.Close()
	}
	s.published.hide(true)
}

// Suspended withdraws the evidence for as long as the command can do nothing.
func (s *Wrapped) Suspended(suspended bool) { s.published.hide(suspended) }

// Started starts the readers, none of which wakes while the terminal is quiet.
func (s *Wrapped) Started(t *wrapper.Terminal) {
	s.terminal, s.child = t, proc.ID{PID: t.Child()}
	if info, err := proc.Stat(t.Child()); err == nil {
		s.child = info.ID
	}
	s.naming = time.AfterFunc(time.Hour, func() { survive(s.nameCommand) })
	s.naming.Stop()
	go s.keep(s.publish, status.FromOSC, status.FromShell)
	go s.keep(s.followScreen, status.FromScreen)
	go s.keep(s.watchFiles)
	if s.socket != nil {
		go s.socket.Serve(control{s})
	}
}

// keep runs a reader. A panic withdraws its observations, and it starts again a few times.
func (s *Wrapped) keep(reader func(context.Context), sources ...status.Source) {
	const attempts = 5
	for range attempts {
		if survive(func() { reader(s.ctx) }) {
			return
		}
		for _, source := range sources {
			s.published.put(source, nil)
		}
	}
}

func survive(f func()) (returned bool) {
	defer func() { _ = recover() }()
	f()
	return true
}

// Resized keeps the picture the size of the terminal.
func (s *Wrapped) Resized(width, height int) { s.screen.Resize(width, height) }

// Input passes every key.
func (s *Wrapped) Input(data []byte) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.command.typed(data, time.Now())
	return data
}

// Output passes everything but the OSC 7501 query, which is answered here.
func (s *Wrapped) Output(data []byte) []byte {
	defer watch.Wake(s.drawn)
	return s.screen.Feed(data, s.hear)
}

func (s *Wrapped) hear(event vt.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch e := event.(type) {
	case vt.Report:
		s.program.report(e, s.terminal.Foreground(), time.Now())
	case vt.Mark:
		s.mark(e, time.Now())
	case vt.Directory:
		s.directory = e
	case vt.Reset:
		s.program.forget()
	case vt.Query:
		s.terminal.Reply(vt.Answer)
		return
	case vt.Mode:
		if e.LeavesAlternate() {
			s.command.fullScreen = time.Now()
		}
		return
	default:
		return
	}
	watch.Wake(s.said)
}

// Ended takes back the modes of a command that was killed before it could.
func (s *Wrapped) Ended(exit wrapper.Exit) []byte {
	if exit.Signal == 0 {
		return nil
	}
	return []byte(s.screen.Modes().Undo())
}
