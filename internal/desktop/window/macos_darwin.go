package window

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"

	"github.com/ebitengine/purego/objc"

	"agentlight/internal/appkit"
	"agentlight/internal/subprocess"
)

// On macOS a Window is a whole application. Single windows would need the
// Accessibility permission; nothing here sends an Apple event or needs one.

// native returns the system's own desktop, which a login through ssh does not have.
func native() Manager {
	switch {
	case os.Getenv("SSH_CONNECTION") != "":
		return nil
	case appkit.Looping.Load():
		return workspace{}
	}
	return scriptedWorkspace{}
}

// workspace asks NSWorkspace, whose answers only a process with an event loop keeps current.
type workspace struct{}

func sharedWorkspace() objc.ID { return appkit.Send(appkit.Class("NSWorkspace"), "sharedWorkspace") }

func (workspace) Windows(ctx context.Context) (apps []Window, err error) {
	err = appkit.Do(func() {
		front := appkit.Get[int32](appkit.Send(sharedWorkspace(), "frontmostApplication"), "processIdentifier")
		for _, app := range appkit.Items(appkit.Send(sharedWorkspace(), "runningApplications")) {
			if appkit.Get[int](app, "activationPolicy") == int(appkit.Regular) {
				pid := appkit.Get[int32](app, "processIdentifier")
				apps = append(apps, Window{
					ID: strconv.Itoa(int(pid)), PID: int(pid), Active: pid == front, App: true,
					Bundle: appkit.Text(appkit.Send(app, "bundleIdentifier")),
				})
			}
		}
	})
	if err != nil {
		return scriptedWorkspace{}.Windows(ctx)
	}
	return apps, nil
}

func (d workspace) Activate(ctx context.Context, w Window) error { return activateApp(ctx, d, w) }

func (workspace) Watch(ctx context.Context, changed func(FocusChange)) error {
	var centre, observer objc.ID
	err := appkit.Do(func() {
		block := objc.NewBlock(func(objc.Block, objc.ID) { changed(FocusMoved) })
		defer block.Release()
		centre = appkit.Send(sharedWorkspace(), "notificationCenter")
		observer = appkit.Send(appkit.Send(centre, "addObserverForName:object:queue:usingBlock:",
			appkit.String("NSWorkspaceDidActivateApplicationNotification"), objc.ID(0), objc.ID(0), block), "retain")
	})
	if err != nil {
		return err
	}
	changed(FocusMoved)
	<-ctx.Done()
	return appkit.Do(func() {
		appkit.Send(centre, "removeObserver:", observer)
		appkit.Send(observer, "release")
	})
}

// scriptedWorkspace asks through a new process each time.
type scriptedWorkspace struct{}

const macList = `ObjC.import("AppKit");
function run() {
	const regular = 0, workspace = $.NSWorkspace.sharedWorkspace;
	const front = workspace.frontmostApplication.processIdentifier;
	return JSON.stringify(workspace.runningApplications.js
		.filter(app => Number(app.activationPolicy) === regular)
		.map(app => ({ID: String(app.processIdentifier), PID: Number(app.processIdentifier),
			Active: app.processIdentifier === front, App: true, Bundle: ObjC.unwrap(app.bundleIdentifier) || ""})));
}`

const macActivate = `ObjC.import("AppKit");
function run(argv) {
	const app = $.NSRunningApplication.runningApplicationWithProcessIdentifier(Number(argv[0]));
	app.activateWithOptions($.NSApplicationActivateIgnoringOtherApps);
}`

func runJavaScript(ctx context.Context, script string, args ...string) (string, error) {
	return subprocess.Program{Name: "osascript", Args: append([]string{"-l", "JavaScript", "-e", script}, args...)}.Output(ctx)
}

func (scriptedWorkspace) Windows(ctx context.Context) (apps []Window, err error) {
	output, err := runJavaScript(ctx, macList)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(output), &apps); err != nil {
		return nil, fmt.Errorf("the list of applications: %w", err)
	}
	return apps, nil
}

func (d scriptedWorkspace) Activate(ctx context.Context, w Window) error {
	return activateApp(ctx, d, w)
}

// activateApp prefers LaunchServices, since macOS 14 may refuse a plain activation
// to a program in the background. That cannot tell two copies of an application apart.
func activateApp(ctx context.Context, d Manager, w Window) error {
	apps, _ := d.Windows(ctx)
	if copies := keep(apps, func(app Window) bool { return app.Bundle == w.Bundle }); w.Bundle != "" && len(copies) == 1 {
		if _, err := (subprocess.Program{Name: "open", Args: []string{"-b", w.Bundle}}).Output(ctx); err == nil {
			return nil
		}
	}
	_, err := runJavaScript(ctx, macActivate, w.ID)
	return err
}
