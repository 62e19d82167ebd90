//go:build unix

package statusd

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"agentlight/hooks"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/remote"
	"agentlight/statusd/internal/resolve"
)

// awaitProblems waits until the daemon's surface and a fresh look both list exactly these sources.
func (s *served) awaitProblems(want ...string) {
	s.t.Helper()
	sources := func(snapshot status.Snapshot) (got []string) {
		for _, p := range snapshot.Problems {
			got = append(got, p.Source)
		}
		return got
	}
	s.await("problems with "+strings.Join(want, ", "), func() bool {
		fresh, _ := Open(s.dirs).Snapshot()
		return reflect.DeepEqual(sources(s.last.Snapshot), want) && reflect.DeepEqual(sources(fresh), want)
	})
}

func TestAFailingSourceIsListedUntilItsLastUserRecovers(t *testing.T) {
	daemons := make(chan *Daemon, 1)
	s := serve(t, scratchStore(t), func(_ context.Context, d *Daemon, _ <-chan Update) { daemons <- d })
	d := <-daemons
	first, second := d.reporter("tmux"), d.reporter("tmux")
	first(errors.New("no answer"))
	second(errors.New("no answer"))
	first(nil)
	s.awaitProblems("tmux")
	second(nil)
	s.awaitProblems()
	s.await("one warning", func() bool { return len(s.warnings) == 1 })
}

func TestASlipIsAProblemWithOrWithoutADaemon(t *testing.T) {
	s := serve(t, scratchStore(t))
	_ = os.WriteFile(s.dirs.Settings(), []byte("\nnotify.private = 'ture'\n"), 0o600)
	s.awaitProblems(sourceSettings)
	s.await("the line, and the last good settings", func() bool {
		return strings.Contains(s.last.Problems[0].Message, "config.toml:2:") && s.last.Settings.Screen.Enabled
	})
	_ = os.Remove(s.dirs.Settings())
	s.awaitProblems()
}

func TestARecordThatCannotBeReadKeepsItsRowAndIsReadAgain(t *testing.T) {
	s := serve(t, scratchStore(t))
	s.say(t, "a", status.AwaitingInput, proc.ID{})
	s.awaitCounts(status.Counts{Waiting: 1})
	// A link to a folder cannot be read, even by root, and mending its target gives no event.
	record, link, target := hooks.NewStore(s.dirs).Path(status.ID("test", "a")), filepath.Join(t.TempDir(), "link"), t.TempDir()
	data, _ := os.ReadFile(record)
	if err := errors.Join(os.Symlink(target, link), os.Rename(link, record)); err != nil {
		t.Fatal(err)
	}
	s.awaitProblems(sourceState)
	s.awaitCounts(status.Counts{Waiting: 1})
	_ = os.WriteFile(link, []byte(strings.Replace(string(data), "awaiting_input", "thinking", 1)), 0o600)
	_, _ = os.Remove(target), os.Rename(link, target)
	s.awaitCounts(status.Counts{Working: 1})
	s.awaitProblems()
}

func TestDeletedEvidenceAndInboxAreWrittenAgain(t *testing.T) {
	s := serve(t, scratchStore(t), runInbox, func(_ context.Context, d *Daemon, _ <-chan Update) {
		d.publishObservation("pane", &resolve.Observation{Source: status.FromScreen, Agent: "bot", Process: proc.Self(), State: status.Thinking})
	})
	whole := func() bool {
		fresh, _ := s.Snapshot()
		_, err := os.Stat(OpenInbox(s.dirs).file().SnapshotPath())
		return fresh.Counts.Working == 1 && err == nil
	}
	for _, folder := range []string{s.dirs.Evidence(), s.dirs.State} {
		s.await("all files", whole)
		s.await("the deletion", func() bool { return os.RemoveAll(folder) == nil })
	}
	s.await("all files", whole)
}

func TestAWarningThatCannotBeWrittenDelaysNothingAndQuitEndsTheDaemon(t *testing.T) {
	store, ended, waiting := scratchStore(t), make(chan error), make(chan struct{}, 1)
	warned := make(chan struct{})
	_ = os.MkdirAll(store.dirs.Config, 0o700)
	_ = os.WriteFile(store.dirs.Settings(), []byte("typo = 1"), 0o600)
	all := parts
	defer func() { parts = all }()
	parts = []part{showSurface, serveSocket}
	go func() {
		ended <- NewDaemon(store.dirs).Serve(t.Context(), Surface{
			Warn: func(error) { close(warned); <-t.Context().Done() },
			Show: func(u Update) {
				if u.Light == status.Waiting {
					waiting <- struct{}{}
				}
			},
		})
	}()
	<-warned
	store.say(t, "a", status.AwaitingInput, proc.ID{})
	<-waiting
	if ran, err := Quit(t.Context(), store.dirs); !ran || err != nil || <-ended != nil {
		t.Errorf("quitting gives %t, %v", ran, err)
	}
	if ran, err := Quit(t.Context(), store.dirs); ran || err != nil {
		t.Errorf("quitting again gives %t, %v", ran, err)
	}
}

func TestARemotesProblemShowsBesideOurOwnUntilItGoes(t *testing.T) {
	daemons := make(chan *Daemon, 1)
	s := serve(t, scratchStore(t), func(_ context.Context, d *Daemon, updates <-chan Update) {
		daemons <- d
		for range updates {
		}
	})
	d := <-daemons
	tell := func(problems ...status.Problem) {
		d.evidence.Put("remote box", evidence.File{Remote: &evidence.HostReport{Host: status.Host{Name: "box"}, Problems: problems}})
	}
	report := d.reporter("tmux")
	report(errors.New("slow"))
	tell(status.Problem{Source: "state folder on box", Host: "box"})
	s.awaitProblems("tmux", "state folder on box")
	report(nil)
	s.awaitProblems("state folder on box")
	tell()
	s.awaitProblems()
}

func TestAProblemGoesWithItsCauseThoughNoEventTellsOfThat(t *testing.T) {
	// Each file lies behind two links, and only the first and the end of the chain are watched.
	for source, path := range map[string]func(paths.Dirs) string{sourceSettings: paths.Dirs.Settings, "remotes": remote.Path} {
		store, middle := scratchStore(t), filepath.Join(t.TempDir(), "link")
		if err := errors.Join(os.MkdirAll(store.dirs.Config, 0o700), os.Symlink(t.TempDir(), middle), os.Symlink(middle, path(store.dirs))); err != nil {
			t.Fatal(err)
		}
		s := serve(t, store, runRemotes)
		s.awaitProblems(source)
		if err := errors.Join(os.WriteFile(middle+".new", []byte(map[string]string{"remotes": `{"version":1}`}[source]), 0o600), os.Rename(middle+".new", middle)); err != nil {
			t.Fatal(err)
		}
		s.awaitProblems()
	}
}

func TestASocketThatCouldNotBeMadeIsTriedAgain(t *testing.T) {
	store := scratchStore(t)
	obstacle := filepath.Join(store.dirs.DaemonSocket(), "obstacle")
	if err := os.MkdirAll(obstacle, 0o700); err != nil {
		t.Fatal(err)
	}
	s := serve(t, store, serveSocket)
	s.awaitProblems("socket")
	_ = os.Remove(obstacle)
	s.awaitProblems()
}
