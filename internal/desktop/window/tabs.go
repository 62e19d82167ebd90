package window

import "context"

// TabChooser is a Manager that can reach the tabs of a window with Consoles.
type TabChooser interface {
	// ChooseTab brings the tab of a process's console to the front of the window.
	ChooseTab(ctx context.Context, w Window, pid int) error
	// ShowsTab reports whether it is in front. Unknown is false.
	ShowsTab(ctx context.Context, w Window, pid int) bool
}
