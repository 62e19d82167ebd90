package sessions_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentlight/hooks"
	"agentlight/internal/proc/proctest"
	"agentlight/internal/status"
	"agentlight/statusd/internal/evidence"
)

// open starts an agent in a folder and a pane.
func (s session) open(pid int, dir, pane string) {
	s.pass(time.Second)
	s.start(pid, proctest.Process{Name: "claude"})
	s.hook("claude", "SessionStart", asJSON(map[string]string{"session_id": fmt.Sprint(pid), "cwd": filepath.Join(s.home, dir)}),
		pid, map[string]string{"TMUX_PANE": pane})
}

// wantNames takes each row as "NAME|REPO|BRANCH", oldest first.
func (s session) wantNames(want ...string) {
	s.t.Helper()
	var got []string
	for _, row := range s.rows() {
		got = append(got, row.Name+"|"+row.Repo+"|"+row.Branch)
	}
	if diff := cmp.Diff(want, got) + cmp.Diff(s.rows(), s.fresh().Sessions); diff != "" {
		s.t.Error(diff)
	}
}

func TestNamesakesAreToldApartByBranchThenPlaceThenNumber(t *testing.T) {
	s := newSession(t, "claude")
	s.write(filepath.Join(s.home, "api/.git/HEAD"), "ref: refs/heads/main\n")
	s.write(filepath.Join(s.home, "api/.git/worktrees/fox/HEAD"), "ref: refs/heads/fix/login\n")
	s.write(filepath.Join(s.home, "api/.git/worktrees/fox/commondir"), "../..\n")
	s.write(filepath.Join(s.home, "fox/.git"), "gitdir: ../api/.git/worktrees/fox\n")
	s.open(1, "api", "%1")
	s.open(2, "api/web", "%2")
	s.wantNames("api|api|main", "web|api|main")
	s.open(3, "fox", "%3")
	s.wantNames("api (main)|api|main", "web|api|main", "api (fix/login)|api|fix/login")
	s.kill(2)
	s.open(4, "api", "%4")
	s.open(5, "api", "%4")
	s.wantNames("api (main, tmux %1)|api|main", "api (fix/login)|api|fix/login", "api (main, tmux %4, 1)|api|main", "api (main, tmux %4, 2)|api|main")
	for _, pid := range []int{3, 4, 5} {
		s.kill(pid)
	}
	s.write(filepath.Join(s.home, "api/.git/HEAD"), strings.Repeat("ab12", 10)+"\n")
	s.wantNames("api|api|ab12ab1")
}

func TestRemoteRowsAndAliasesAreUniqueToo(t *testing.T) {
	s := newSession(t, "claude")
	s.open(1, "api", "%1")
	s.open(2, "web", "")
	s.tell("remote", evidence.File{Remote: &evidence.HostReport{Sessions: []status.Session{
		{ID: "far", Project: "API", Host: "box", State: status.Idle, Light: status.Off, Since: s.now.Add(time.Second)},
	}}})
	s.wantNames("api||", "web||", "API (box)||")
	s.mark(s.rows()[1].ID, func(m *evidence.Mark) { m.Alias = "API (box)" })
	s.wantNames("api||", "API (box) (2)||", "API (box, 1)||")
}

func TestOnlyANameThatTheUserGaveIsShown(t *testing.T) {
	s := newSession(t, "claude")
	s.claudeFile(agentPID, `"status":"idle","name":"what a model wrote","nameSource":"auto"`)
	s.wantNames("shop||")
	s.claudeFile(agentPID, `"status":"idle","name":"my\u001b work","nameSource":"user"`)
	s.wantNames("my work||")
	s.mark(s.rows()[0].ID, func(m *evidence.Mark) { m.Alias = "mine" })
	s.wantNames("mine||")

	s = newSession(t, "copilot")
	s.send("SessionStart")
	workspace := filepath.Join(s.home, ".copilot", "session-state", "s", "workspace.yaml")
	s.write(workspace, "name: the prompt\nuser_named: false\n")
	s.wantNames("shop||")
	s.write(workspace, "name: 'fix: login'\nuser_named: true\n")
	s.wantNames("fix: login||")
}

func TestAliasAndSnoozeFollowTheProcessThroughClear(t *testing.T) {
	s := newSession(t, "claude")
	s.in(agentPID, "a", "SessionStart", "")
	until := s.now.Add(time.Hour)
	s.mark(status.ID("claude", "a"), func(m *evidence.Mark) {
		now := hooks.MillisOf(s.now)
		*m = evidence.Mark{Alias: "db", NamedAt: now, SnoozedUntil: hooks.MillisOf(until), SnoozedAt: now, Process: s.table.ID(agentPID)}
	})
	s.in(agentPID, "b", "SessionStart", "")
	s.wantNames("db||", "shop||") // two sessions at once are not one
	s.in(agentPID, "a", "SessionEnd", "")
	s.wantNames("db||")
	s.in(agentPID, "b", "SessionEnd", "")
	s.in(agentPID, "c", "SessionStart", "")
	s.pass(20 * time.Minute)
	s.mark(status.ID("claude", "c"), func(m *evidence.Mark) { m.NamedAt, m.Process = hooks.MillisOf(s.now), s.table.ID(agentPID) })
	if row := s.want(status.Idle); row.Name != "shop" || !row.SnoozedUntil.Equal(until) {
		t.Errorf("with its alias removed: %+v", row)
	}
}

func TestAHostCannotTakeTheRowOfASessionOnThisMachine(t *testing.T) {
	s := newSession(t, "claude")
	s.open(1, "api", "")
	s.tell("remote", evidence.File{Remote: &evidence.HostReport{Sessions: []status.Session{
		{ID: s.rows()[0].ID, Project: "other", Host: "box", State: status.Idle, Light: status.Off, Since: s.now},
	}}})
	s.wantNames("api||")
}
