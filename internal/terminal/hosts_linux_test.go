package terminal

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"agentlight/internal/desktop"
	"agentlight/internal/desktop/window"
)

func TestWindowIDChoosesAmongOneProcessesWindows(t *testing.T) {
	s := newStage(t)
	pid, panes := s.host("xfce4-terminal", []string{"WINDOWID=12"}, []string{"WINDOWID=99"})
	s.windows = []window.Window{{ID: "a", PID: pid, Native: 11}, {ID: "b", PID: pid, Native: 12}, {ID: "foreign", PID: 1, Native: 99}}
	if err := s.jump(panes[1]); !errors.Is(err, window.ErrAmbiguous) {
		t.Errorf("an inherited WINDOWID gave %v", err)
	}
	s.wantActive("")
	s.check(s.jump(panes[0]))
	s.wantActive("b")
	s.wantLooking(panes[0], true)
	s.wantLooking(panes[1], false)
}

func weztermStage(t *testing.T, otherTitle string) (*stage, []fakePane) {
	s := newStage(t)
	env := []string{"WEZTERM_UNIX_SOCKET=" + s.dir + "/gui", "WEZTERM_PANE=4"}
	pid, panes := s.host("wezterm-gui", env, env)
	s.windows = []window.Window{{ID: "a", PID: pid, Title: otherTitle, Active: true}, {ID: "b", PID: pid, Title: "[1/2] codex"}}
	s.command("wezterm", fmt.Sprintf(`*"list --format json") echo '[
		{"window_id": 0, "pane_id": 4, "tty_name": %q, "title": %q},
		{"window_id": 1, "pane_id": 7, "tty_name": %q, "title": "codex", "cursor_x": 3}]';;
		*list-clients*) echo '[{"pid": %d, "focused_pane_id": 4}, {"pid": 1, "focused_pane_id": null}]';;
		*"get-text --pane-id 7") echo "$WEZTERM_UNIX_SOCKET";;`, panes[0].tty, otherTitle, panes[1].tty, pid))
	return s, panes
}

func TestWezTermIsDrivenThroughItsCommand(t *testing.T) {
	s, panes := weztermStage(t, "vim")
	s.wantLooking(panes[0], true)
	s.wantLooking(panes[1], false)
	s.check(s.jump(panes[1]))
	s.wantCall("cli --no-auto-start activate-pane --pane-id 7\n")
	s.wantActive("b")
	s.check(s.locate(panes[1]).Press(t.Context(), "y"))
	s.wantCall("send-text --pane-id 7 --no-paste\n< y\n")
	s.check(s.locate(panes[1]).Paste(t.Context(), pasteable(t, "--a\nb")))
	s.wantCall("send-text --pane-id 7\n< --a\n< b\n")

	listed, err := Discover()[0].Panes(t.Context())
	s.check(err)
	if got, err := listed[1].Read(t.Context()); err != nil || listed[1].PID != panes[1].pid || got != (Screen{Text: s.dir + "/gui", Title: "codex"}) {
		t.Errorf("%+v shows %+v, %v", listed[1], got, err)
	}
}

func TestWezTermWindowsWithOneTitleAreNotGuessed(t *testing.T) {
	s, panes := weztermStage(t, "codex")
	s.wantError(s.jump(panes[1]), "WezTerm 7 is selected, but")
	s.wantActive("a")
}

func zellijStage(t *testing.T, version string) (*stage, fakePane) {
	s := newStage(t)
	_, panes := s.host("zellij", []string{"ZELLIJ_SESSION_NAME=-work", "ZELLIJ_PANE_ID=7"})
	s.command("zellij", `--version) echo zellij `+version+`;;
		*list-clients) echo CLIENT_ID ZELLIJ_PANE_ID RUNNING_COMMAND; echo 1 terminal_2 N/A;;
		*query-tab-names) echo one; echo two;;`)
	return s, panes[0]
}

func TestZellijNamesThePaneInEveryAction(t *testing.T) {
	s, p := zellijStage(t, "0.44.1")
	s.check(new(Survey).Jump(t.Context(), p.Target))
	s.wantCall("--session=-work action focus-pane-id terminal_7\n")
	s.check(s.locate(p).Press(t.Context(), Up))
	s.wantCall("action write --pane-id terminal_7 27 91 65\n")
	s.wantError(s.locate(p).Paste(t.Context(), pasteable(t, "a secret")), "in the process list")
	s.wantNoCall("secret")
	s.wantLooking(p, false)
}

func TestOldZellijNeverTypesIntoTheFocusedPane(t *testing.T) {
	s, p := zellijStage(t, "0.43.1")
	if err := s.locate(p).Press(t.Context(), "y"); !errors.Is(err, ErrNoChannel) {
		t.Errorf("got %v", err)
	}
	s.wantNoCall("write")
	s.wantError(s.jump(p), "floating or hidden")
}

func TestMacTerminalsAreAskedByTTY(t *testing.T) {
	saved := hosts
	t.Cleanup(func() { hosts = saved })
	hosts = append([]host{ghostty{mac: true}}, hosts...)
	for process, bundle := range map[string]string{
		"iTerm2": "com.googlecode.iterm2", "Terminal": "com.apple.Terminal", "ghostty": "com.mitchellh.ghostty",
	} {
		t.Run(process, func(t *testing.T) {
			s := newStage(t)
			pid, panes := s.host(process, nil, nil, nil)
			s.windows = []window.Window{{ID: "app", PID: pid, App: true}}
			s.command("osascript", fmt.Sprintf(`*"return tty of"*) echo %s;;
				*"end run %s") echo ok;;
				*"end run %s") echo "Not authorized to send Apple events. (-1743)" >&2; exit 1;;`, panes[0].tty, panes[1].tty, panes[2].tty))
			s.wantLooking(panes[0], false)
			s.wantNoCall("tell") // an application in the background is left alone
			s.wantError(s.jump(panes[0]), "no tab of")
			s.wantError(s.jump(panes[2]), "Automation")
			s.wantActive("app") // though no tab could be chosen
			s.windows[0].Active = false
			s.check(s.jump(panes[1]))
			s.wantCall(`tell application id "` + bundle + `"`)
			s.wantActive("app")
			s.wantLooking(panes[0], true)
			s.wantLooking(panes[1], false)
		})
	}
}

func editorStage(t *testing.T) (*stage, int, []fakePane) {
	s := newStage(t)
	storage := filepath.Join(s.dir, "Cursor", "User", "globalStorage", "storage.json")
	s.check(os.MkdirAll(filepath.Dir(storage), 0o700))
	s.check(os.WriteFile(storage, []byte(`{"backupWorkspaces": {"folders": [
		{"folderUri": "file:///src"}, {"folderUri": "file:///src/my%20api"}, {"folderUri": "vscode-remote://host/src/web"}]}}`), 0o600))
	s.command("cursor", "")
	pid, panes := s.host("cursor", []string{"PWD=/src/my api/cmd"}, []string{"PWD=/elsewhere"})
	return s, pid, panes
}

func TestAnEditorsWindowIsFoundByItsFolder(t *testing.T) {
	s, pid, panes := editorStage(t)
	s.windows = []window.Window{
		{ID: "near", PID: pid, Title: "my api.md - src - Cursor"}, {ID: "own", PID: pid, Title: "main.go - my api - Cursor"},
	}
	s.check(s.jump(panes[0]))
	s.wantActive("own")
	s.wantLooking(panes[0], true)
	s.wantLooking(panes[1], false)
	s.wantNoCall("/src")
}

func TestAnEditorIsAskedOnlyForAFolderThatIsOpen(t *testing.T) {
	s, _, panes := editorStage(t)
	s.wantError(s.jump(panes[1]), "the window of Cursor cannot be raised")
	s.wantNoCall("/")
	s.check(s.jump(panes[0]))
	s.wantCall("/src/my api\n")
}

func TestATabThatCannotBeChosenStillRaisesTheWindow(t *testing.T) {
	s := newStage(t)
	s.command("osascript", "*) echo 'not allowed (-1743)' >&2; exit 1;;")
	pid, panes := s.host("Terminal", nil, nil)
	s.windows = []window.Window{{ID: "own", PID: pid, App: true}}
	err := s.jump(panes[1])
	if lack, _ := errors.AsType[desktop.Lack](err); !lack.Minor {
		t.Errorf("got %v", err)
	}
	s.wantActive("own")
}

func TestAnEditorInFrontIsNoLookWhereItsWindowsCannotBeToldApart(t *testing.T) {
	for _, c := range []struct {
		process, open string
		looking       bool
	}{
		{"zed", "", false}, {"idea", "", false}, {"cursor", "", false},
		{"cursor", `{"folderUri": "file:///src/web"}`, false},
		{"cursor", `{"folderUri": "file:///src/web"}, {"folderUri": "file:///src/api"}`, false},
		{"cursor", `{"folderUri": "file:///src/api"}`, true},
	} {
		t.Run(c.process, func(t *testing.T) {
			s := newStage(t)
			storage := filepath.Join(s.dir, "Cursor", "User", "globalStorage", "storage.json")
			s.check(os.MkdirAll(filepath.Dir(storage), 0o700))
			s.check(os.WriteFile(storage, []byte(`{"backupWorkspaces": {"folders": [`+c.open+`]}}`), 0o600))
			s.command("cursor", "")
			pid, panes := s.host(c.process, []string{"PWD=/src/api"})
			s.windows = []window.Window{{ID: "app", PID: pid, App: true, Active: true}}
			s.wantLooking(panes[0], c.looking)
			s.check(s.jump(panes[0]))
		})
	}
}
