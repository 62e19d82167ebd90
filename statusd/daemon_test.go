package statusd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"agentlight/hooks"
	"agentlight/internal/config"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/status"
)

// served is a running daemon with nothing but its surface.
type served struct {
	*Store
	t        *testing.T
	mu       sync.Mutex
	last     Update
	warnings []string
}

func scratchStore(t *testing.T) *Store {
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR", "COPILOT_HOME"} {
		t.Setenv(name, home)
	}
	return Open(paths.Dirs{Config: filepath.Join(home, "config"), State: filepath.Join(home, "deep", "state")})
}

func serve(t *testing.T, store *Store, extra ...part) *served {
	all := parts
	parts = append([]part{showSurface}, extra...)
	s, ended := &served{Store: store, t: t}, make(chan error, 1)
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		ended <- NewDaemon(store.dirs).Serve(ctx, Surface{
			Show: func(u Update) { s.mu.Lock(); s.last = u; s.mu.Unlock() },
			Warn: func(err error) { s.mu.Lock(); s.warnings = append(s.warnings, err.Error()); s.mu.Unlock() },
		})
	}()
	t.Cleanup(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
		parts = all
	})
	s.await("the first update", func() bool { return s.last.Version == 1 })
	return s
}

func (s *served) await(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(2 * time.Millisecond) {
		s.mu.Lock()
		ok, last := holds(), s.last
		s.mu.Unlock()
		if ok {
			return
		} else if time.Now().After(deadline) {
			s.t.Fatalf("gave up waiting for %s; the last update was %+v", what, last)
		}
	}
}

func (s *served) awaitCounts(want status.Counts) {
	s.t.Helper()
	s.await(fmt.Sprintf("%+v", want), func() bool { return s.last.Counts == want })
}

func (s *Store) do(a status.Action) error { return Connect(s.dirs).Do(context.Background(), a) }

func (s *Store) say(t *testing.T, session string, state status.State, process proc.ID) {
	t.Helper()
	if err := hooks.NewStore(s.dirs).Report(hooks.Statement{Agent: "test", Session: session, State: state, Process: process}, time.Now()); err != nil {
		t.Fatal(err)
	}
}

func TestDaemonSurvivesDamagedAndNewerFiles(t *testing.T) {
	s := serve(t, scratchStore(t))
	files := map[string]string{
		"sessions/claude-00000001.json": `{"version":1,"agent":"cl`, "sessions/claude-00000002.json": `{"version":9,"turn":7}`,
		"sessions/notes.txt": "hello", "evidence/1-a.json": `{"version":9}`, "evidence/1-b.json": "\x00", "marks.json": `{"version":9}`,
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(s.dirs.State, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s.say(t, "a", status.Done, proc.ID{})
	s.awaitCounts(status.Counts{Done: 1})
	if err := s.do(status.Action{Verb: status.DoMark}); err == nil || !strings.Contains(err.Error(), "newer agentlight") {
		t.Errorf("marking over newer marks gives %v", err)
	}
	for name, content := range files {
		if data, _ := os.ReadFile(filepath.Join(s.dirs.State, name)); string(data) != content {
			t.Errorf("%s became %q", name, data)
		}
	}
}

func TestDaemonSurvivesADeletedStateFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not delete a folder that holds an open lock")
	}
	s := serve(t, scratchStore(t))
	for range 5 {
		s.say(t, "a", status.AwaitingInput, proc.ID{})
		s.awaitCounts(status.Counts{Waiting: 1})
		s.await("the deletion", func() bool { return os.RemoveAll(filepath.Dir(s.dirs.State)) == nil })
		s.awaitCounts(status.Counts{})
		s.await("the lock", s.Running)
	}
}

func TestSecondDaemonIsRefused(t *testing.T) {
	store := scratchStore(t)
	if store.Running() {
		t.Error("running before the start")
	}
	if err := NewDaemon(serve(t, store, serveSocket).dirs).Serve(t.Context(), Surface{}); !errors.Is(err, ErrRunning) || errors.Is(err, errTakesNoCalls) {
		t.Errorf("got %v", err)
	}
}

// A daemon of the last release holds the lock, and has no socket.
func TestADaemonThatTakesNoCallsIsNamedAsTheCause(t *testing.T) {
	s := serve(t, scratchStore(t))
	if err := NewDaemon(s.dirs).Serve(t.Context(), Surface{}); !errors.Is(err, ErrRunning) || !errors.Is(err, errTakesNoCalls) {
		t.Errorf("a second daemon got %v", err)
	}
	s.say(t, "a", status.AwaitingInput, proc.ID{})
	card, err := Connect(s.dirs).Card(t.Context(), status.CardQuery{Session: status.ID("test", "a"), Scope: status.Asked})
	if err != nil || !strings.Contains(card.NoRoute, "older release; quit it") {
		t.Errorf("got %+v, %v", card, err)
	}
}

func TestRowLeavesWithItsProcess(t *testing.T) {
	child := exec.Command(os.Args[0], "-test.run=TestStandIn")
	child.Env = append(os.Environ(), "STAND_IN=1")
	if _, err := child.StdinPipe(); err != nil || child.Start() != nil {
		t.Fatal("cannot start the stand-in")
	}
	defer func() { _, _ = child.Process.Kill(), child.Wait() }()
	info, err := proc.Stat(child.Process.Pid)
	if err != nil {
		t.Fatal(err)
	}
	s := serve(t, scratchStore(t))
	s.say(t, "a", status.Executing, info.ID)
	s.say(t, "reused pid", status.Executing, proc.ID{PID: info.PID, Start: info.Start - 1})
	s.say(t, "b", status.Idle, proc.ID{})
	s.awaitCounts(status.Counts{Working: 1, Idle: 1})
	_ = child.Process.Kill() // and nobody reaps it yet
	s.awaitCounts(status.Counts{Idle: 1})
}

func TestStandIn(t *testing.T) {
	if os.Getenv("STAND_IN") == "" {
		t.Skip("this is the child process of another test")
	}
	_, _ = os.Stdin.Read(make([]byte, 1))
}

func TestSettingsApplyAtOnceAndABrokenFileKeepsTheLast(t *testing.T) {
	s := serve(t, scratchStore(t))
	if err := config.Set(s.dirs, "light.style", "minimal"); err != nil {
		t.Fatal(err)
	}
	s.await("the style", func() bool { return s.last.Settings.Light.Style == "minimal" })
	if err := os.WriteFile(s.dirs.Settings(), []byte("[light\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	s.await("a warning", func() bool { return len(s.warnings) > 0 && strings.Contains(s.warnings[0], "config.toml:1:") })
	s.say(t, "a", status.Error, proc.ID{})
	s.await("the row, in the last style", func() bool { return s.last.Light == status.Stopped && s.last.Settings.Light.Style == "minimal" })
}

func TestMarksReachTheDaemonAndNameOneTurn(t *testing.T) {
	s := serve(t, scratchStore(t))
	s.say(t, "a", status.Done, proc.ID{})
	s.say(t, "b", status.AwaitingInput, proc.ID{})
	if err := errors.Join(s.do(status.Action{Verb: status.DoMark}), s.do(status.Action{Verb: status.DoMute, Until: time.Now().Add(time.Hour)})); err != nil {
		t.Fatal(err)
	}
	s.awaitCounts(status.Counts{Waiting: 1, Idle: 1})
	s.await("the mute", func() bool { return !s.last.MutedUntil.IsZero() })
	if err := s.do(status.Action{Verb: status.DoMute, Until: time.Now().AddDate(0, 0, 31)}); !errors.Is(err, errTooLong) {
		t.Errorf("a mute of 31 days gives %v", err)
	}
}

func TestVersion1MarksAndDecisionsStillOpen(t *testing.T) {
	store := scratchStore(t)
	store.say(t, "a", status.Thinking, proc.ID{})
	id, soon := status.ID("test", "a"), time.Now().Add(time.Hour).UnixMilli()
	_ = os.MkdirAll(filepath.Dir(store.dirs.Log("x")), 0o700)
	_ = os.WriteFile(filepath.Join(store.dirs.State, "marks.json"), fmt.Appendf(nil,
		`{"version":1,"muted_until":%d,"sessions":{%q:{"seen":"stop-1","looked_at":1798185600000,"alias":"one","snoozed_until":%[1]d,"changed":1}}}`, soon, id), 0o600)
	_ = os.WriteFile(store.dirs.Log("decisions.log"),
		[]byte(`{"version":1,"time":"2026-12-25T08:00:00Z","session":"s","topic":"state","outcome":"done","why":"because"}`+"\n"), 0o600)
	snapshot, err := store.Snapshot()
	if row := snapshot.Sessions[0]; err != nil || row.Alias != "one" || row.SnoozedUntil.UnixMilli() != soon ||
		row.LookedAt.Unix() != 1798185600 || snapshot.MutedUntil.UnixMilli() != soon {
		t.Errorf("%+v, %v", snapshot, err)
	}
	want := Decision{Time: time.Date(2026, 12, 25, 8, 0, 0, 0, time.UTC), Session: "s", Topic: "state", Outcome: "done", Why: "because"}
	if got := store.Decisions(); len(got) != 1 || got[0] != want {
		t.Errorf("decisions %+v", got)
	}
}

func TestStuckOrPanickingPartDelaysNobody(t *testing.T) {
	restarted, started := make(chan Update, 1), false
	s := serve(t, scratchStore(t),
		func(ctx context.Context, _ *Daemon, _ <-chan Update) { <-ctx.Done() },
		func(_ context.Context, _ *Daemon, updates <-chan Update) {
			if !started {
				started = true
				panic("broken")
			}
			restarted <- <-updates
		})
	for i := range 100 {
		s.say(t, fmt.Sprint(i), status.Thinking, proc.ID{})
	}
	s.awaitCounts(status.Counts{Working: 100})
	s.await("a warning and a bounded list", func() bool { return len(s.warnings) == 1 && len(s.last.Sessions) == surfaceRows })
	if u := <-restarted; !u.First {
		t.Errorf("the part started again with %+v", u)
	}
}

func TestWaitingChangesAreFoldedPerRow(t *testing.T) {
	box := newMailbox()
	row := func(n int) status.Session { return status.Session{ID: "a", PID: n} }
	for n := range 3 * foldPast {
		box.put(Update{Changes: []status.Change{{Before: row(n), After: row(n + 1)}}})
	}
	changes := box.take()[0].Changes
	if len(changes) > foldPast+2 || changes[0].Before.PID != 0 || changes[len(changes)-1].After.PID != 3*foldPast {
		t.Errorf("%d changes, from %d to %d", len(changes), changes[0].Before.PID, changes[len(changes)-1].After.PID)
	}
}
