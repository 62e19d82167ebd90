package hookinstaller

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/assets"
	"agentlight/internal/editors"
	"agentlight/internal/files"
	"agentlight/internal/paths"
)

const companionID = "agentlight.agentlight"

// An editor deletes extensions that it did not install itself, so its own command line does the work.
func vscodeExtension() Extension {
	var commands []string
	for _, app := range companionEditors() {
		commands = append(commands, app.Command)
	}
	return Extension{
		Name: "vscode", Purpose: "jump to a terminal's tab in VS Code, Cursor and their like",
		Hosts:   "an editor whose command is on PATH: " + strings.Join(commands, ", "),
		Install: inEachEditor(companion.install), Uninstall: inEachEditor(companion.uninstall), Status: inEachEditor(companion.status),
		Placed: func(dirs paths.Dirs) bool {
			packages, _ := os.ReadDir(companionPackages(dirs))
			return len(packages) > 0
		},
	}
}

func companionEditors() []editors.App {
	return slices.DeleteFunc(slices.Clone(editors.All()), func(app editors.App) bool { return app.Command == "" })
}

func companionPackages(dirs paths.Dirs) string { return filepath.Join(dirs.Data, "vscode") }

// companion is our extension in one editor.
type companion struct {
	app  editors.App
	dirs paths.Dirs
}

func inEachEditor(do func(companion, context.Context) (Placement, error)) ExtensionStep {
	return func(ctx context.Context, dirs paths.Dirs) (placements []Placement, failures error) {
		for _, app := range companionEditors() {
			c := companion{app, dirs}
			_, missing := app.Program().Find()
			if _, err := os.Stat(c.vsix()); missing != nil && err != nil {
				continue
			}
			p, err := do(c, ctx)
			if err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s: %w", app.Title, err))
				continue
			}
			p.Extension, p.Host = "vscode", app.Title
			placements = append(placements, p)
		}
		return placements, failures
	}
}

// vsix is the package that the editor was given. It stays, as the receipt of that.
func (c companion) vsix() string {
	return filepath.Join(companionPackages(c.dirs), c.app.Command+".vsix")
}

func (c companion) run(ctx context.Context, args ...string) (string, error) {
	program := c.app.Program(args...)
	// On Windows the command is a batch file, which would read a path's & and % as its own.
	program.Limit, program.Folder = time.Minute, companionPackages(c.dirs)
	if _, err := os.Stat(program.Folder); err != nil {
		program.Folder = ""
	}
	return program.Output(ctx)
}

func (c companion) install(ctx context.Context) (Placement, error) {
	kept, err := c.setEditsAside()
	if err != nil {
		return Placement{}, err
	}
	vsix, err := packCompanion(c.dirs)
	if err == nil {
		err = files.Write(c.vsix(), vsix, files.WriteOptions{})
	}
	if err == nil {
		_, err = c.run(ctx, "--install-extension", filepath.Base(c.vsix()), "--force")
	}
	return Placement{Installed: true, Note: sentences("Reload its open windows.", kept)}, err
}

func (c companion) uninstall(ctx context.Context) (Placement, error) {
	var p Placement
	if _, missing := c.app.Program().Find(); missing != nil {
		p.Note = "Its command is gone. If you still have it, remove agentlight from its list of extensions."
	} else {
		before, err := c.status(ctx)
		if before.Installed {
			if p.Note, err = c.setEditsAside(); err == nil {
				_, err = c.run(ctx, "--uninstall-extension", companionID)
			}
			p.Note = sentences("It runs on in open windows until they are reloaded.", p.Note)
		}
		if err != nil {
			return p, err
		}
	}
	if err := os.Remove(c.vsix()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return p, err
	}
	removeIfEmpty(companionPackages(c.dirs), c.dirs.Data)
	return p, nil
}

func (c companion) status(ctx context.Context) (Placement, error) {
	list, err := c.run(ctx, "--list-extensions", "--show-versions")
	for line := range strings.Lines(list) {
		version, ours := strings.CutPrefix(strings.TrimSpace(line), companionID+"@")
		if ours && version != companionVersion() {
			return Placement{Installed: true, Note: "It is another version; run `agentlight extension install vscode`."}, nil
		} else if ours {
			return Placement{Installed: true}, nil
		}
	}
	return Placement{}, err
}

func companionVersion() string {
	manifest, _ := assets.VSCode.ReadFile("vscode/package.json") // embedded
	return gjson.GetBytes(manifest, "version").Str
}

// packCompanion makes the .vsix, which is a zip file.
func packCompanion(dirs paths.Dirs) ([]byte, error) {
	folder, _ := json.Marshal(dirs.Path(paths.Editors))
	content := fstest.MapFS{}
	entries, _ := assets.VSCode.ReadDir("vscode") // embedded
	for _, entry := range entries {
		data, _ := assets.VSCode.ReadFile("vscode/" + entry.Name())
		content["extension/"+entry.Name()] = &fstest.MapFile{Data: bytes.ReplaceAll(data, []byte(`"@FOLDER@"`), folder), Mode: 0o644}
	}
	content["extension"] = &fstest.MapFile{Mode: fs.ModeDir | 0o755}
	var vsix bytes.Buffer
	archive := zip.NewWriter(&vsix)
	err := errors.Join(archive.AddFS(content), archive.Close())
	return vsix.Bytes(), err
}
