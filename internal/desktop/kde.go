package desktop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/subprocess"
)

// kde has KWin run a short script, its only interface to windows under Wayland.
type kde struct{}

// kwinScript takes our bus name and the id of the window to activate, if any.
// Plasma 5 says "client" where Plasma 6 says "window".
const kwinScript = `(function (caller, wanted) {
	var active = workspace.windowList ? "activeWindow" : "activeClient";
	var all = workspace.windowList ? workspace.windowList() : workspace.clientList();
	var found = [];
	for (var i = 0; i < all.length; i++) {
		var w = all[i], id = String(w.internalId);
		if (id === wanted) {
			w.minimized = false;
			workspace[active] = w;
		}
		if (w.normalWindow) {
			found.push({ID: id, PID: w.pid, Title: w.caption, Active: w.active, FullScreen: w.fullScreen});
		}
	}
	callDBus(caller, "/", "org.agentlight.Windows", "Report", JSON.stringify(found));
}).apply(null, %s);
`

func (k kde) Windows(ctx context.Context) ([]Window, error) { return k.run(ctx, "") }

func (k kde) Activate(ctx context.Context, w Window) error {
	_, err := k.run(ctx, w.ID)
	return err
}

func (kde) run(ctx context.Context, activate string) (windows []Window, err error) {
	ctx, cancel := context.WithTimeout(ctx, subprocess.Limit)
	defer cancel()
	conn, err := SessionBus()
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.Close() }()
	answers := make(chan string, 1)
	err = conn.ExportMethodTable(map[string]any{"Report": func(answer string) *dbus.Error {
		select {
		case answers <- answer:
		default:
		}
		return nil
	}}, "/", "org.agentlight.Windows")
	if err != nil {
		return nil, err
	}
	arguments, _ := json.Marshal([]string{conn.Names()[0], activate})
	unload, err := startKWinScript(ctx, conn, fmt.Sprintf(kwinScript, arguments))
	defer unload()
	if err == nil {
		select {
		case answer := <-answers:
			err = json.Unmarshal([]byte(answer), &windows)
		case <-ctx.Done():
			err = errors.New("the script did not answer")
		}
	}
	if err != nil {
		return nil, fmt.Errorf("asking KWin: %w", err)
	}
	return windows, nil
}

// startKWinScript returns the function that tidies up, even with an error.
func startKWinScript(ctx context.Context, conn *dbus.Conn, script string) (unload func(), err error) {
	file, err := os.CreateTemp(os.Getenv("XDG_RUNTIME_DIR"), "agentlight-*.js")
	if err != nil {
		return func() {}, err
	}
	call := func(ctx context.Context, path, method string, args ...any) *dbus.Call {
		return conn.Object("org.kde.KWin", dbus.ObjectPath(path)).CallWithContext(ctx, method, dbus.FlagNoAutoStart, args...)
	}
	name := filepath.Base(file.Name())
	unload = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), subprocess.Limit)
		defer cancel()
		call(ctx, "/Scripting", "org.kde.kwin.Scripting.unloadScript", name)
		_ = os.Remove(file.Name())
	}
	_, err = file.WriteString(script)
	if err = errors.Join(err, file.Close()); err != nil {
		return unload, err
	}
	var id int32
	if err = call(ctx, "/Scripting", "org.kde.kwin.Scripting.loadScript", file.Name(), name).Store(&id); err != nil {
		return unload, err
	}
	for _, prefix := range []string{"/Scripting/Script", "/"} { // Plasma 6, then 5
		if err = call(ctx, prefix+strconv.Itoa(int(id)), "org.kde.kwin.Script.run").Err; err == nil {
			break
		}
	}
	return unload, err
}
