package inbox

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"agentlight/internal/paths"
	"agentlight/internal/statefile"
	"agentlight/internal/status"
)

const writerVariable = "INBOX_TEST_WRITER"

func TestMain(m *testing.M) {
	if root := os.Getenv(writerVariable); root != "" {
		writeUntilKilled(File{Dirs: paths.Under(root)})
	}
	m.Run()
}

func add(f File, session string) (Box, error) {
	return f.Update(func(b *Box) error {
		now := time.Now()
		b.Observe([]Sample{{Session: status.Session{ID: session, State: status.Done, Since: now, Source: status.FromHook}, At: now}}, now)
		return nil
	})
}

// writeUntilKilled adds events, and names each on stdout once it is saved.
func writeUntilKilled(f File) {
	fmt.Println("ready")
	for i := range 100 {
		session := fmt.Sprint(os.Getpid(), "-", i)
		if _, err := add(f, session); err != nil {
			fmt.Println(err)
			break
		}
		fmt.Println(session)
	}
	os.Exit(0)
}

// killWriter starts a writer, kills it after delay, and returns what it had acknowledged.
func killWriter(root string, delay time.Duration) (acknowledged []string, err error) {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), writerVariable+"="+root)
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(out)
	lines.Scan()
	time.Sleep(delay)
	_ = cmd.Process.Kill()
	for lines.Scan() {
		acknowledged = append(acknowledged, lines.Text())
	}
	_ = cmd.Wait()
	return acknowledged, nil
}

// intact checks a store after a kill.
func intact(f File, acknowledged []string) error {
	box, err := f.Read()
	if err != nil || len(acknowledged) == 0 {
		return err
	}
	for _, session := range acknowledged {
		if !slices.ContainsFunc(box.Entries, func(e entry) bool { return e.Session == session }) {
			return fmt.Errorf("lost %q", session)
		}
	}
	data, err := os.ReadFile(f.SnapshotPath())
	if err == nil && !json.Valid(data) {
		err = fmt.Errorf("the snapshot is torn: %q", data)
	}
	return err
}

func TestAThousandKillsInMidWriteLoseNoAcknowledgedEvent(t *testing.T) {
	const lanes = 4 // a writer mostly waits for the disk
	var acknowledged, interrupted atomic.Int64
	var running sync.WaitGroup
	for range lanes {
		running.Go(func() {
			var f File
			var kept []string
			// The delay settles around the time of one write, however fast this machine is.
			span := time.Millisecond
			for range 1000 / lanes {
				if f.Dirs.State == "" || len(kept) > 10 { // well short of the 200 at which events make way
					f, kept = File{Dirs: paths.Under(t.TempDir())}, nil
				}
				saved, err := killWriter(f.Dirs.State, rand.N(span))
				kept = append(kept, saved...)
				if err := errors.Join(err, intact(f, kept)); err != nil {
					t.Error(err)
					return
				}
				if acknowledged.Add(int64(len(saved))); len(saved) == 0 {
					span = min(span*11/10, time.Second)
				} else {
					span = span*7/10 + 100*time.Microsecond
				}
				if half, _ := os.ReadDir(f.Dirs.Temp()); len(half) > 0 {
					interrupted.Add(1)
					_ = os.RemoveAll(f.Dirs.Temp())
				}
			}
		})
	}
	running.Wait()
	t.Logf("%d events were acknowledged, and %d kills left a file half written", acknowledged.Load(), interrupted.Load())
	if acknowledged.Load() == 0 || interrupted.Load() == 0 {
		t.Error("the kills missed the writes")
	}
}

func TestWritersSideBySideLoseNothing(t *testing.T) {
	f := File{Dirs: paths.Under(t.TempDir())}
	var writers sync.WaitGroup
	for i := range 12 {
		writers.Go(func() {
			if _, err := add(f, fmt.Sprint(i)); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	data, _ := os.ReadFile(f.SnapshotPath())
	var snapshot View
	if err := json.Unmarshal(data, &snapshot); err != nil || snapshot.Unread != 12 {
		t.Errorf("the snapshot has %d of 12 events: %v", snapshot.Unread, err)
	}
}

const version1 = `{"version":1,"updated":"2026-12-25T08:00:01Z","last_id":17,"from_a_later_release":true,"entries":[
{"id":17,"session":"claude-76f1515f","agent":"claude","project":"api","state":"awaiting_input","since":"2026-12-25T08:00:00Z",
"episodes":{"hook":"r1"},"kind":"permission","title":"Claude Code needs permission","body":"api: Bash",
"sources":["hook","screen"],"open":true,"checked":"2026-12-25T08:00:01Z"}],
"days":[{"date":"2026-12-25","total":30,"waits":1,"longest":30,"lengths":{"30":1}}]}`

func stored(t testing.TB, content string) File {
	f := File{Dirs: paths.Under(t.TempDir())}
	if err := os.WriteFile(f.Path(), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return f
}

func TestVersion1IsReadAndPublishedAsDocumented(t *testing.T) {
	f := stored(t, version1)
	box, err := f.Update(func(*Box) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	want := `{"version":1,"updated":"2026-12-25T08:00:01Z","unread":1,"needs_you":1,"events":[` +
		`{"id":"e-17","time":"2026-12-25T08:00:00Z","session":"claude-76f1515f","agent":"claude","project":"api",` +
		`"kind":"permission","severity":"needs-you","title":"Claude Code needs permission","body":"api: Bash",` +
		`"sources":["hook","screen"],"confidence":"high","status":"unread","count":2}]}` + "\n"
	if got, _ := os.ReadFile(f.SnapshotPath()); string(got) != want {
		t.Errorf("got  %swant %s", got, want)
	}
	if got := box.Ledger(morning.Add(10 * time.Second)); got.TodaySeconds != 40 || got.MedianSeconds != 20 {
		t.Errorf("got %+v", got)
	}
}

func TestANewerStoreIsLeftAloneAndADamagedOneIsSetAside(t *testing.T) {
	newer := strings.Replace(version1, `"version":1`, `"version":2`, 1)
	f := stored(t, newer)
	_, err := add(f, "a")
	if got, _ := os.ReadFile(f.Path()); !errors.Is(err, statefile.ErrNewer) || string(got) != newer {
		t.Errorf("got %v, and the file is now %s", err, got)
	}
	f = stored(t, version1[:100])
	box, err := add(f, "a")
	if aside, _ := os.ReadFile(f.Path() + ".damaged"); err != nil || len(box.Entries) != 1 || string(aside) != version1[:100] {
		t.Errorf("got %v, %v, and %q set aside", box, err, aside)
	}
}

func FuzzNoStoreBreaksTheBox(f *testing.F) {
	f.Add(version1)
	f.Add(`{"entries":[{"session":"a","open":true,"episodes":null},{}],"days":[{"date":"2026-12-25","waits":-1}]}`)
	f.Fuzz(func(t *testing.T, content string) {
		d := newDesk()
		if json.Unmarshal([]byte(content), &d.Box) != nil {
			return
		}
		d.enter("a", waiting)
		d.Ledger(morning)
		d.AckAll(morning)
		if v := d.View(true, false); v.Unread != 0 || len(v.Events) > maxKept {
			t.Errorf("%d unread of %d", v.Unread, len(v.Events))
		}
	})
}

func BenchmarkABatchOf125EventsIntoAFullInbox(b *testing.B) {
	f := File{Dirs: paths.Under(b.TempDir())}
	for n := 0; b.Loop(); {
		now, samples := time.Now(), make([]Sample, 125)
		for i := range samples {
			n++
			samples[i] = Sample{Session: status.Session{ID: fmt.Sprint(n % 10000), State: waiting, Since: now.Add(time.Duration(i)), Source: status.FromHook}, At: now}
		}
		if _, err := f.Update(func(box *Box) error { box.Observe(samples, time.Now()); return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
