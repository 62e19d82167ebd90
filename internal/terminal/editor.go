package terminal

import (
	"cmp"
	"context"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"

	"agentlight/internal/editors"
	"agentlight/internal/proc"
	"agentlight/internal/subprocess"
)

// editor is one of the known editors. Only the companion can choose a terminal's
// tab, so without it a jump ends at the project's window.
type editor struct{}

func (editor) name() string { return "editor" }

func (h editor) locate(_ context.Context, _ *Survey, s seat) (Pane, error) {
	app := editors.Named(s.owner.Name)
	if app == nil {
		return Pane{}, errNotHere
	}
	return Pane{Server: Server{Host: h.name()}, Label: app.Title}, nil
}

func (editor) views(ctx context.Context, sv *Survey, s seat, p Pane) ([]view, error) {
	return []view{editorWindow(ctx, sv, s, p, editors.Named(s.owner.Name), "")}, nil
}

// editorWindow finds the project's window, by the workspace's name if that is known.
func editorWindow(ctx context.Context, sv *Survey, s seat, p Pane, app *editors.App, workspace string) view {
	// A terminal starts in its window's folder, wherever it has gone since.
	folder := s.folder
	if s.tty != "" {
		folder = cmp.Or(proc.Getenv(s.root.PID)("PWD"), folder)
	}
	if s.tty != "" && openFolderAround(app, folder) == "" && proc.EnvHidden(s.root.PID) {
		folder = cmp.Or(proc.Cwd(s.root.PID), folder)
	}
	open := openFolderAround(app, folder)
	name := cmp.Or(workspace, filepath.Base(cmp.Or(open, folder)))

	v := windowOnly(sv, s)
	v.window.Titled = func(title string) bool { return titleNames(title, name) }
	windows, _ := sv.windows(ctx)
	w, err := v.window.Pick(windows)
	// Where the desktop shows only whole applications, the editor must be known to have no other project open.
	named := err == nil && (!w.App || open != "" && len(openFolders(app)) == 1)
	// On Windows no terminal has a path, and a chat is known by having no shell above it.
	chat := s.tty == "" && (runtime.GOOS != "windows" || s.root.PID == s.windowPIDs[0])
	v.showing, v.tabs = known(named && (chat || v.tabs <= len(v.window.Owned(windows)))), 0
	if !named && open != "" && runtime.GOOS != "windows" { // there, the command is a batch file
		v.raises = true
		v.show = func(ctx context.Context) error { return openFolder(ctx, app, p, open) }
	}
	return v
}

// titleNames reports whether a title names the folder, as "main.go - api - Cursor",
// Zed's "api — main.go" and JetBrains' "api [~/src/api] – main.go" do.
func titleNames(title, folder string) bool {
	parts := " - " + strings.NewReplacer(" — ", " - ", " – ", " - ").Replace(title) + " - "
	return strings.Contains(parts, " - "+folder+" - ") || strings.Contains(parts, " - "+folder+" [")
}

// openFolder raises the folder's window. Given any other folder, it would make a new one.
func openFolder(ctx context.Context, a *editors.App, p Pane, folder string) error {
	program := subprocess.Program{Name: a.Command, Args: []string{folder}, Dirs: programDirs(p.owner), Limit: 3 * subprocess.Limit}
	if runtime.GOOS == "darwin" {
		program = subprocess.Program{Name: "open", Args: []string{"-b", a.Bundle, folder}}
	}
	_, err := program.Output(ctx)
	return err
}

// openFolderAround returns the deepest open folder that holds path, or "".
func openFolderAround(a *editors.App, path string) (found string) {
	for _, folder := range openFolders(a) {
		if rest, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(rest) && len(folder) > len(found) {
			found = folder
		}
	}
	return found
}

// openFolders reads the list that the editor keeps for restoring its windows.
func openFolders(a *editors.App) (folders []string) {
	if a.Data == "" {
		return nil
	}
	home, _ := os.UserHomeDir()
	file, err := os.Open(filepath.Join(editors.DataRoot(home, os.Getenv), a.Data, "User", "globalStorage", "storage.json"))
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	data, _ := io.ReadAll(io.LimitReader(file, subprocess.MaxAnswer))
	for _, entry := range gjson.GetBytes(data, "backupWorkspaces.folders.#.folderUri").Array() {
		if u, err := url.Parse(entry.Str); err == nil && u.Scheme == "file" {
			if runtime.GOOS == "windows" {
				u.Path = strings.TrimPrefix(u.Path, "/")
			}
			if folder := filepath.FromSlash(u.Path); filepath.IsAbs(folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}
