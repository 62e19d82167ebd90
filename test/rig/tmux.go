//go:build linux

package rig

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// Pane is a 100×30 terminal on the world's tmux server, in a tmux session of its own.
type Pane struct {
	ID      string // %3
	Session string // the tmux session's name
	PID     int    // of the command that it runs

	w *World
}

// Tmux runs a command on the world's tmux server, which is the default one of its environment.
func (w *World) Tmux(args ...string) string {
	w.t.Helper()
	Need(w.t, "tmux")
	return strings.TrimRight(w.Run("tmux", args...), "\n")
}

// Pane runs a command in a new pane in the project folder. With no command it
// runs a bare bash whose prompt is "$ ". The screen stays after the command ends.
func (w *World) Pane(command ...string) *Pane {
	w.t.Helper()
	return w.PaneIn(w.Project, command...)
}

// PaneIn is Pane in another folder.
func (w *World) PaneIn(dir string, command ...string) *Pane {
	w.t.Helper()
	if len(command) == 0 {
		command = []string{"PS1=$ ", "bash", "--norc", "--noprofile"}
	}
	config := w.WriteFile(filepath.Join(w.Root, "tmux.conf"), "set -g remain-on-exit on\nset -s escape-time 0\nset -s exit-empty off\n")
	p := &Pane{w: w, Session: fmt.Sprint("s", len(w.panes))}
	args := []string{"-f", config, "new-session", "-d", "-s", p.Session, "-x", "100", "-y", "30", "-c", w.mkdir(w.Path(dir)), "-P", "-F", "#{pane_id} #{pane_pid}"}
	for _, entry := range w.env {
		if !strings.HasPrefix(entry, "TERM=") {
			args = append(args, "-e", entry)
		}
	}
	// env keeps tmux from handing a single word to a shell.
	args = append(args, "--", "env")
	for _, word := range command {
		args = append(args, literal(word))
	}
	_, err := fmt.Sscan(w.Tmux(args...), &p.ID, &p.PID)
	w.check(err)
	w.panes = append(w.panes, p)
	return p
}

// literal keeps tmux from reading a final semicolon as the end of its command.
func literal(word string) string {
	if rest, ok := strings.CutSuffix(word, ";"); ok {
		return rest + `\;`
	}
	return word
}

// Type types text as it is.
func (p *Pane) Type(text string) {
	p.w.t.Helper()
	p.w.Tmux("send-keys", "-t", p.ID, "-l", "--", literal(text))
}

// Press presses keys by tmux's names: Enter, Escape, Down, C-c.
func (p *Pane) Press(keys ...string) {
	p.w.t.Helper()
	p.w.Tmux(append([]string{"send-keys", "-t", p.ID, "--"}, keys...)...)
}

// pressUntil is repeatUntil for a key.
func (p *Pane) pressUntil(key string, interval time.Duration, what string, condition func() bool) {
	p.w.t.Helper()
	p.w.repeatUntil(func() { p.Press(key) }, interval, what, condition)
}

// Enter types a line and presses Enter.
func (p *Pane) Enter(line string) {
	p.w.t.Helper()
	p.Type(line)
	p.Press("Enter")
}

// Close ends the terminal, as a click on a window's close button does.
func (p *Pane) Close() {
	p.w.t.Helper()
	p.w.Tmux("kill-pane", "-t", p.ID)
}

// Screen is the visible text.
func (p *Pane) Screen() string {
	p.w.t.Helper()
	return p.w.Tmux("capture-pane", "-p", "-t", p.ID)
}

// Shows reports whether the screen matches a regular expression, in which ^ and $ match at each line.
func (p *Pane) Shows(pattern string) bool {
	p.w.t.Helper()
	return regexp.MustCompile("(?m)" + pattern).MatchString(p.Screen())
}

// Await waits until the screen Shows the pattern.
func (p *Pane) Await(pattern string) {
	p.w.t.Helper()
	p.w.Until(fmt.Sprintf("pane %s shows %q", p.ID, pattern), func() bool { return p.Shows(pattern) })
}
