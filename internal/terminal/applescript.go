package terminal

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentlight/internal/desktop"
	"agentlight/internal/desktop/window"
	"agentlight/internal/proc"
	"agentlight/internal/subprocess"
)

// scriptedApp is a macOS terminal that finds its panes by their tty.
type scriptedApp struct {
	title, bundle, process string
	// server begins the name of each process that may hold its terminals, if there are several.
	server string
	// current returns the tty of the pane in front. choose selects the pane
	// whose tty is in the variable "wanted", and returns "ok" if it found one.
	current, choose string
	// byFolder is set if choose also takes the agent's folder, in "wantedPath".
	byFolder bool
}

// script takes the tty and a folder as arguments, never inside its text. A bare
// "tell" would start an application that has quit.
func (a scriptedApp) script(body string) string {
	return fmt.Sprintf("on run argv\nset wanted to item 1 of argv\nset wantedPath to last item of argv\n"+
		"if application id %[1]q is not running then return \"\"\n"+
		"tell application id %[1]q\n%[2]s\nend tell\nreturn \"\"\nend run", a.bundle, body)
}

func (a scriptedApp) run(ctx context.Context, body string, limit time.Duration, args ...string) (string, error) {
	output, err := subprocess.Program{Name: "osascript", Args: append([]string{"-e", a.script(body)}, args...), Limit: limit}.Output(ctx)
	if err != nil && strings.Contains(err.Error(), "-1743") {
		err = desktop.Lack{Cure: desktop.CureAutomation, Cause: fmt.Errorf("the Automation permission for %s is refused", a.title)}
	}
	return strings.TrimSpace(output), err
}

// consentTime lets the user answer the question that macOS asks on first use.
const consentTime = time.Minute

// mayScript is replaced by tests.
var mayScript = window.MayScript

func (a scriptedApp) view(ctx context.Context, sv *Survey, s seat, pids []int) view {
	args := []string{s.tty}
	if a.byFolder && filepath.IsAbs(s.folder) {
		args = append(args, s.folder)
	}
	return view{
		window: window.Query{PIDs: pids}, tracksWindows: true, raises: true,
		showing: func(context.Context) bool {
			front, err := once(sv, a.bundle, func() (string, error) {
				if !mayScript(a.bundle) { // only a jump may bring macOS's question
					return "", errors.ErrUnsupported
				}
				return a.run(ctx, a.current, subprocess.Limit, s.tty)
			})
			return front == s.tty || err != nil && a.terminals(sv, s) == 1
		},
		show: func(ctx context.Context) error {
			found, err := a.run(ctx, a.choose, consentTime, args...)
			if err == nil && found != "ok" {
				return errors.New("no tab of " + a.title + " has its terminal, " + s.tty)
			}
			return err
		},
	}
}

// terminals counts the application's. After an upgrade, iTerm2 has several servers that hold some each.
func (a scriptedApp) terminals(sv *Survey, s seat) int {
	count := windowOnly(sv, s).tabs
	for _, p := range sv.processes() {
		if a.server != "" && strings.HasPrefix(p.Name, a.server) && p.PID != s.owner.PID {
			count += terminalsOf(p.PID)
		}
	}
	return count
}

// CompileScripts has macOS compile the scripts for each terminal into a folder, and reports
// each result. It sends no Apple event. Only a terminal that runs lends its dictionary unasked.
func CompileScripts(ctx context.Context, folder string, report func(terminal string, err error)) {
	running := proc.All()
	for _, a := range []scriptedApp{terminalApp, itermApp, ghosttyApp} {
		if !slices.ContainsFunc(running, func(p proc.Info) bool { return p.Name == a.process }) {
			report(a.title, desktop.NotAllowed("it is not running"))
			continue
		}
		var failures error
		for _, body := range []string{a.current, a.choose} {
			_, err := subprocess.Program{Name: "osacompile", Args: []string{"-o", filepath.Join(folder, "jump.scpt"), "-e", a.script(body)}}.Output(ctx)
			failures = errors.Join(failures, err)
		}
		report(a.title, failures)
	}
}

type appleTerminal struct{}

// Terminal can keep a hidden window that fails when asked for its tabs.
var terminalApp = scriptedApp{
	title: "Terminal.app", bundle: "com.apple.Terminal", process: "Terminal",
	current: "return tty of selected tab of front window",
	choose: `repeat with w in windows
	try
		repeat with t in tabs of w
			if tty of t is wanted then
				set miniaturized of w to false
				set selected of t to true
				set frontmost of w to true
				activate
				return "ok"
			end if
		end repeat
	end try
end repeat`,
}

func (appleTerminal) name() string { return terminalApp.title }

func (h appleTerminal) locate(_ context.Context, _ *Survey, s seat) (Pane, error) {
	if s.owner.Name != terminalApp.process {
		return Pane{}, errNotHere
	}
	return Pane{Server: Server{Host: h.name()}, Label: h.name()}, nil
}

func (appleTerminal) views(ctx context.Context, sv *Survey, s seat, _ Pane) ([]view, error) {
	return []view{terminalApp.view(ctx, sv, s, s.windowPIDs)}, nil
}

type iterm struct{}

var itermApp = scriptedApp{
	title: "iTerm2", bundle: "com.googlecode.iterm2", process: "iTerm2", server: "iTerm",
	current: "return tty of current session of current window",
	choose: `repeat with w in windows
	try
		repeat with t in tabs of w
			repeat with s in sessions of t
				if tty of s is wanted then
					set miniaturized of w to false
					select s
					select t
					select w
					activate
					return "ok"
				end if
			end repeat
		end repeat
	end try
end repeat`,
}

func (iterm) name() string { return itermApp.title }

// locate accepts iTermServer, which holds the terminals so that they outlive the application.
func (h iterm) locate(_ context.Context, _ *Survey, s seat) (Pane, error) {
	if !strings.HasPrefix(s.owner.Name, itermApp.server) {
		return Pane{}, errNotHere
	}
	return Pane{Server: Server{Host: h.name()}, Label: h.name()}, nil
}

func (iterm) views(ctx context.Context, sv *Survey, s seat, _ Pane) ([]view, error) {
	var pids []int
	for _, process := range sv.processes() {
		if process.Name == itermApp.process {
			pids = append(pids, process.PID)
		}
	}
	return []view{itermApp.view(ctx, sv, s, pids)}, nil
}
