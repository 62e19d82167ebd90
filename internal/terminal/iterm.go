package terminal

import (
	"context"
	"strings"
)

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
