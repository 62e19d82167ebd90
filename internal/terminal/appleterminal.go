package terminal

import "context"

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
