package terminal

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"agentlight/internal/desktop"
	"agentlight/internal/subprocess"
)

// scriptedApp is a macOS terminal that finds its panes by their tty.
type scriptedApp struct {
	title, bundle string
	// current returns the tty of the pane in front. choose selects the pane
	// whose tty is in the variable "wanted", and returns "ok" if it found one.
	current, choose string
}

// run passes the tty as an argument, never inside the script's text. A bare
// "tell" would start an application that has quit.
func (a scriptedApp) run(ctx context.Context, body, tty string, limit time.Duration) (string, error) {
	script := fmt.Sprintf("on run argv\nset wanted to item 1 of argv\n"+
		"if application id %[1]q is not running then return \"\"\n"+
		"tell application id %[1]q\n%[2]s\nend tell\nreturn \"\"\nend run", a.bundle, body)
	output, err := subprocess.Program{Name: "osascript", Args: []string{"-e", script, tty}, Limit: limit}.Output(ctx)
	if err != nil && strings.Contains(err.Error(), "-1743") {
		err = fmt.Errorf("macOS does not let agentlight control %s; allow it under Privacy & Security, Automation", a.title)
	}
	return strings.TrimSpace(output), err
}

// consentTime lets the user answer the question that macOS asks on first use.
const consentTime = time.Minute

func (a scriptedApp) view(ctx context.Context, sv *Survey, tty string, pids []int) view {
	return view{
		window: desktop.WindowQuery{PIDs: pids}, tracksWindows: true, raises: true,
		showing: func(context.Context) bool {
			front, _ := once(sv, a.bundle, func() (string, error) { return a.run(ctx, a.current, tty, subprocess.Limit) })
			return front == tty
		},
		show: func(ctx context.Context) error {
			found, err := a.run(ctx, a.choose, tty, consentTime)
			if err == nil && found != "ok" {
				return errors.New("no tab of " + a.title + " has its terminal, " + tty)
			}
			return err
		},
	}
}

type appleTerminal struct{}

var terminalApp = scriptedApp{
	title: "Terminal.app", bundle: "com.apple.Terminal",
	current: "return tty of selected tab of front window",
	choose: `repeat with w in windows
	repeat with t in tabs of w
		if tty of t is wanted then
			set miniaturized of w to false
			set selected of t to true
			set frontmost of w to true
			activate
			return "ok"
		end if
	end repeat
end repeat`,
}

func (appleTerminal) name() string { return terminalApp.title }

func (h appleTerminal) locate(_ context.Context, _ *Survey, s seat) (Pane, error) {
	if s.owner.Name != "Terminal" {
		return Pane{}, errNotHere
	}
	return Pane{Server: Server{Host: h.name()}, Label: h.name()}, nil
}

func (appleTerminal) views(ctx context.Context, sv *Survey, s seat, _ Pane) ([]view, error) {
	return []view{terminalApp.view(ctx, sv, s.tty, s.windowPIDs)}, nil
}

type iterm struct{}

var itermApp = scriptedApp{
	title: "iTerm2", bundle: "com.googlecode.iterm2",
	current: "return tty of current session of current window",
	choose: `repeat with w in windows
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
end repeat`,
}

func (iterm) name() string { return itermApp.title }

// locate accepts iTermServer, which holds the terminals so that they outlive the application.
func (h iterm) locate(_ context.Context, _ *Survey, s seat) (Pane, error) {
	if !strings.HasPrefix(s.owner.Name, "iTerm") {
		return Pane{}, errNotHere
	}
	return Pane{Server: Server{Host: h.name()}, Label: h.name()}, nil
}

func (iterm) views(ctx context.Context, sv *Survey, s seat, _ Pane) ([]view, error) {
	var pids []int
	for _, process := range sv.processes() {
		if process.Name == "iTerm2" {
			pids = append(pids, process.PID)
		}
	}
	return []view{itermApp.view(ctx, sv, s.tty, pids)}, nil
}
