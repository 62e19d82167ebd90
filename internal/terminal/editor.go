package terminal

import (
	"cmp"
	"context"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentlight/internal/proc"
	"agentlight/internal/subprocess"
)

// editor is VS Code and its forks. Only an extension could choose a terminal's
// tab, so a jump ends at the project's window.
type editor struct{}

type editorApp struct {
	title     string
	processes []string // in lower case; on macOS, helpers add " Helper…"
	command   string
	settings  string // its folder among the user's settings
	bundle    string
}

var editorApps = []editorApp{
	{"VS Code", []string{"code"}, "code", "Code", "com.microsoft.VSCode"},
	{"VS Code", []string{"code-insiders", "code - insiders"}, "code-insiders", "Code - Insiders", "com.microsoft.VSCodeInsiders"},
	{"VSCodium", []string{"codium", "vscodium"}, "codium", "VSCodium", "com.vscodium"},
	{"Cursor", []string{"cursor"}, "cursor", "Cursor", "com.todesktop.230313mzl4w4u92"},
}

func editorNamed(process string) *editorApp {
	// The kernel cuts names short, even within "Helper".
	process, _, _ = strings.Cut(strings.ToLower(process), " h")
	for i, app := range editorApps {
		if slices.Contains(app.processes, strings.TrimSpace(process)) {
			return &editorApps[i]
		}
	}
	return nil
}

func (editor) name() string { return "editor" }

func (h editor) locate(_ context.Context, _ *Survey, s seat) (Pane, error) {
	app := editorNamed(s.owner.Name)
	if app == nil {
		return Pane{}, errNotHere
	}
	return Pane{Server: Server{Host: h.name()}, Label: app.title}, nil
}

func (editor) views(ctx context.Context, sv *Survey, s seat, p Pane) ([]view, error) {
	app := editorNamed(s.owner.Name)
	// A terminal starts in its window's folder, wherever it has gone since.
	folder := s.folder
	if s.tty != "" {
		folder = cmp.Or(proc.Getenv(s.root.PID)("PWD"), folder)
	}
	open := app.openFolderAround(folder)
	name := filepath.Base(cmp.Or(open, folder))

	v := windowOnly(sv, s)
	v.window.Titled = func(title string) bool { return titleNames(title, name) }
	windows, _ := sv.windows(ctx)
	w, err := v.window.Pick(windows)
	named := err == nil && (!w.App || len(app.openFolders()) <= 1)
	v.showing, v.tabs = known(named && (s.tty == "" || v.tabs <= len(v.window.Owned(windows)))), 0
	if !named && open != "" && runtime.GOOS != "windows" { // there, the command is a batch file
		v.raises = true
		v.show = func(ctx context.Context) error { return app.open(ctx, p, open) }
	}
	return []view{v}, nil
}

// titleNames reports whether a title such as "main.go - api - Cursor" names the folder.
func titleNames(title, folder string) bool {
	return strings.Contains(" - "+strings.ReplaceAll(title, " — ", " - ")+" - ", " - "+folder+" - ")
}

// open raises the folder's window. Given any other folder, it would make a new one.
func (a *editorApp) open(ctx context.Context, p Pane, folder string) error {
	program := subprocess.Program{Name: a.command, Args: []string{folder}, Dirs: programDirs(p.owner), Limit: 3 * subprocess.Limit}
	if runtime.GOOS == "darwin" {
		program = subprocess.Program{Name: "open", Args: []string{"-b", a.bundle, folder}}
	}
	_, err := program.Output(ctx)
	return err
}

// openFolderAround returns the deepest open folder that holds path, or "".
func (a *editorApp) openFolderAround(path string) (found string) {
	for _, folder := range a.openFolders() {
		if rest, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(rest) && len(folder) > len(found) {
			found = folder
		}
	}
	return found
}

// openFolders reads the list that the editor keeps for restoring its windows.
func (a *editorApp) openFolders() (folders []string) {
	settings, _ := os.UserConfigDir()
	file, err := os.Open(filepath.Join(settings, a.settings, "User", "globalStorage", "storage.json"))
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
