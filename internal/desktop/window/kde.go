package window

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/desktop"
	"agentlight/internal/subprocess"
)

// kde has KWin run a script, its only interface to windows under Wayland. A script
// can call but cannot be called, so each question loads it anew. For Watch it stays loaded.
type kde struct{}

const kwin = "org.kde.KWin"

//go:embed kwin.js
var kwinScript string

// kwinJob is what the script is to do.
type kwinJob struct {
	Caller   string `json:"caller"` // our name on the bus
	Name     string `json:"name"`   // the script's in KWin
	Activate string `json:"activate"`
	Follow   bool   `json:"follow"`
}

func (k kde) Windows(ctx context.Context) ([]Window, error) { return k.ask(ctx, kwinJob{}) }

func (k kde) Activate(ctx context.Context, w Window) error {
	_, err := k.ask(ctx, kwinJob{Activate: w.ID})
	return err
}

func (kde) ask(ctx context.Context, job kwinJob) ([]Window, error) {
	conn, err := desktop.SessionBus()
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.Close() }()
	windows, unload, err := startKWinScript(ctx, conn, job, func(FocusChange) {})
	unload()
	return windows, err
}

func (kde) Watch(ctx context.Context, changed func(FocusChange)) error {
	// The connection outlives ctx, to unload the script.
	return desktop.WithSignals(context.WithoutCancel(ctx), [][]dbus.MatchOption{desktop.OwnerChanges(kwin)}, func(conn *dbus.Conn, signals <-chan *dbus.Signal) error {
		_, unload, err := startKWinScript(ctx, conn, kwinJob{Follow: true}, changed)
		defer unload()
		for err == nil {
			select {
			case <-ctx.Done():
				err = ctx.Err()
			case signal, open := <-signals:
				if !open || signal.Name == desktop.NameOwnerChanged {
					err = io.EOF
				}
			}
		}
		return err
	})
}

// startKWinScript waits for the script's list of windows. It returns the function that tidies up, even with an error.
func startKWinScript(ctx context.Context, conn *dbus.Conn, job kwinJob, changed func(FocusChange)) (windows []Window, unload func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, subprocess.Limit)
	defer cancel()
	file, err := os.CreateTemp(os.Getenv("XDG_RUNTIME_DIR"), "agentlight-*.js")
	if err != nil {
		return nil, func() {}, fmt.Errorf("asking KWin: %w", err)
	}
	defer func() { _ = os.Remove(file.Name()) }()
	job.Caller, job.Name = conn.Names()[0], filepath.Base(file.Name())
	scripting := func(ctx context.Context, method string, args ...any) error {
		return conn.Object(kwin, "/Scripting").CallWithContext(ctx, "org.kde.kwin.Scripting."+method, dbus.FlagNoAutoStart, args...).Err
	}
	unload = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), subprocess.Limit)
		defer cancel()
		_ = scripting(ctx, "unloadScript", job.Name) // KWin may be gone, and the script with it
	}
	answers := make(chan string, 1)
	definition, _ := json.Marshal(job)
	_, err = fmt.Fprintf(file, "const job = %s;\n%s", definition, kwinScript)
	err = errors.Join(err, file.Close(), conn.ExportMethodTable(kwinCallbacks(answers, changed), "/", "org.agentlight.Windows"))
	if err == nil {
		err = scripting(ctx, "loadScript", file.Name(), job.Name)
	}
	// The id that loadScript returns may be another script's too, once an earlier one was unloaded.
	if err == nil {
		err = scripting(ctx, "start")
	}
	if err == nil {
		select {
		case answer := <-answers:
			err = json.Unmarshal([]byte(answer), &windows)
		case <-ctx.Done():
			err = errors.New("the script did not answer")
		}
	}
	if err != nil {
		return nil, unload, fmt.Errorf("asking KWin: %w", err)
	}
	return windows, unload, nil
}

func kwinCallbacks(answers chan<- string, changed func(FocusChange)) map[string]any {
	return map[string]any{
		"Report": func(answer string) *dbus.Error {
			select {
			case answers <- answer:
			default:
			}
			return nil
		},
		"Changed": func(what string) *dbus.Error {
			if what == "title" {
				changed(Retitled)
			} else {
				changed(FocusMoved)
			}
			return nil
		},
	}
}
