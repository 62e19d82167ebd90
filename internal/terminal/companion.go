package terminal

import (
	"cmp"
	"context"
	"slices"

	"agentlight/internal/desktop/window"
	"agentlight/internal/editors"
	"agentlight/internal/paths"
	"agentlight/internal/text"
)

// companion is an editor with agentlight's extension in it, which can choose a terminal's tab.
type companion struct{}

func (companion) name() string { return "editor's extension" }

func (companion) window(sv *Survey, s seat) (w editors.Window, folder string, found bool) {
	dirs, err := once(sv, "folders", paths.Default)
	if err != nil {
		return w, "", false
	}
	folder = dirs.Path(paths.Editors)
	windows, _ := once(sv, "companions", func() ([]editors.Window, error) { return editors.Windows(folder), nil })
	i := slices.IndexFunc(windows, func(w editors.Window) bool { return slices.Contains(w.Terminals, s.root.PID) })
	if i < 0 {
		return w, "", false
	}
	return windows[i], folder, true
}

func (h companion) locate(_ context.Context, sv *Survey, s seat) (Pane, error) {
	w, folder, found := h.window(sv, s)
	if !found {
		return Pane{}, errNotHere
	}
	label := cmp.Or(text.Clean(w.Editor, 24), "editor")
	if app := editors.Named(s.owner.Name); app != nil {
		label = app.Title
	}
	return Pane{Server: Server{Host: h.name(), Address: folder}, Label: label}, nil
}

func (h companion) views(ctx context.Context, sv *Survey, s seat, p Pane) ([]view, error) {
	w, _, _ := h.window(sv, s)
	var v view
	if app := editors.Named(s.owner.Name); app != nil {
		v = editorWindow(ctx, sv, s, p, app, w.Workspace)
	} else {
		v.window = browserWindow(ctx, sv, w)
	}
	raise := v.show
	v.focused, v.showing = w.Focused, known(w.Front == s.root.PID)
	if sv.seesOnlyApp(ctx, v.window) {
		v.showing = known(w.Front == s.root.PID && w.Focused)
	}
	v.show = func(ctx context.Context) error {
		err := w.Show(ctx, s.root.PID)
		if err == nil && raise != nil {
			err = raise(ctx)
		}
		return err
	}
	return []view{v}, nil
}

// browserWindow is for an editor that is served to a browser, and so owns no window.
func browserWindow(ctx context.Context, sv *Survey, w editors.Window) window.Query {
	q := window.Query{Titled: func(title string) bool { return titleNames(title, w.Workspace+" - "+w.Editor) }}
	windows, _ := sv.windows(ctx)
	for _, window := range windows {
		if q.Titled(window.Title) {
			q.PIDs = append(q.PIDs, window.PID)
		}
	}
	if len(q.PIDs) > 1 {
		q.PIDs = nil
	}
	return q
}
