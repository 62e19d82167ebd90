package desktop

import (
	"context"
	"encoding/json"
	"fmt"

	"agentlight/internal/subprocess"
)

// macOS lists and activates applications. Single windows would need the
// Accessibility permission; these scripts send no Apple event and need none.
type macOS struct{}

const macList = `ObjC.import("AppKit");
function run() {
	const regular = 0, workspace = $.NSWorkspace.sharedWorkspace;
	const front = workspace.frontmostApplication.processIdentifier;
	return JSON.stringify(workspace.runningApplications.js
		.filter(app => Number(app.activationPolicy) === regular)
		.map(app => ({ID: String(app.processIdentifier), PID: Number(app.processIdentifier),
			Active: app.processIdentifier === front, App: true})));
}`

const macActivate = `ObjC.import("AppKit");
function run(argv) {
	const app = $.NSRunningApplication.runningApplicationWithProcessIdentifier(Number(argv[0]));
	app.activateWithOptions($.NSApplicationActivateIgnoringOtherApps);
}`

func (macOS) script(ctx context.Context, script string, args ...string) (string, error) {
	return subprocess.Program{Name: "osascript", Args: append([]string{"-l", "JavaScript", "-e", script}, args...)}.Output(ctx)
}

func (m macOS) Windows(ctx context.Context) (apps []Window, err error) {
	output, err := m.script(ctx, macList)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(output), &apps); err != nil {
		return nil, fmt.Errorf("the list of applications: %w", err)
	}
	return apps, nil
}

func (m macOS) Activate(ctx context.Context, w Window) error {
	_, err := m.script(ctx, macActivate, w.ID)
	return err
}
