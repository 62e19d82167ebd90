package hookinstaller

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"agentlight/internal/aside"
	"agentlight/internal/desktop"
	"agentlight/internal/paths"
)

// This file saves what the user changed in an extension's folder from an install or uninstall.

// proof reports whether we wrote a file, given by its slashed path below the folder.
type proof func(name string, data []byte) bool

// editsIn returns a copy of each file in a folder that cannot be proved ours.
func editsIn(dirs paths.Dirs, folder string, ours proof) (copies []aside.Copy, err error) {
	if !isFolder(folder) { // of a link, only the link is removed
		return nil, nil
	}
	content := os.DirFS(folder)
	err = fs.WalkDir(content, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(content, name)
		if err == nil && !ours(name, data) {
			copies = append(copies, aside.New(dirs, filepath.Join(folder, name), data))
		}
		return err
	})
	return copies, err
}

// setEditsAside writes those copies, and returns the sentences that say where they are.
func setEditsAside(dirs paths.Dirs, folder string, ours proof) (note string, err error) {
	copies, err := editsIn(dirs, folder, ours)
	for _, kept := range copies {
		note, err = sentences(note, kept.Note()), errors.Join(err, kept.Write())
	}
	return note, err
}

func sentences(first, second string) string { return strings.TrimSpace(first + " " + second) }

// shellReceipt lists the digests of the files that we last wrote in the GNOME extension's folder.
const shellReceipt = "installed.sha256"

// wroteInShell goes by the receipt. An extension that has none is compared with today's.
func wroteInShell(name string, data []byte) bool {
	receipt, _ := os.ReadFile(filepath.Join(desktop.ShellExtensionDir(), shellReceipt))
	return name == shellReceipt || bytes.Contains(receipt, []byte(digestOf(data))) ||
		len(data) > 0 && (string(data) == shellFiles(oldestShell)[name] || string(data) == shellFiles(newestShell)[name])
}

// setEditsAside looks in each editor's folder of extensions, since the editor's command empties ours there.
func (c companion) setEditsAside() (note string, failures error) {
	home, _ := os.UserHomeDir() // without one, nothing is found
	var folders []string
	for _, editor := range []string{".*", ".local/share/code-server"} {
		found, _ := fs.Glob(os.DirFS(home), editor+"/extensions/"+companionID+"-*")
		folders = append(folders, found...)
	}
	for _, folder := range folders {
		// An editor leaves a version that it has replaced, for which no package is kept any more.
		if obsolete, _ := os.ReadFile(filepath.Join(home, filepath.Dir(folder), ".obsolete")); bytes.Contains(obsolete, []byte(`"`+filepath.Base(folder)+`"`)) {
			continue
		}
		more, err := setEditsAside(c.dirs, filepath.Join(home, folder), c.packed)
		note, failures = sentences(note, more), errors.Join(failures, err)
	}
	return note, failures
}

// packed reports whether a file is as in a package that some editor was given, or in today's.
func (c companion) packed(name string, data []byte) bool {
	today, _ := packCompanion(c.dirs)
	packages := [][]byte{today}
	for _, app := range companionEditors() {
		given, _ := os.ReadFile(companion{app, c.dirs}.vsix())
		packages = append(packages, given)
	}
	for _, packed := range packages {
		vsix, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
		if err != nil {
			continue
		}
		original, err := fs.ReadFile(vsix, "extension/"+name)
		if err == nil && (bytes.Equal(data, original) || name == "package.json" && sameManifest(data, original)) {
			return true
		}
	}
	return name == ".vsixmanifest" // the editor's own
}

// sameManifest allows for the editor, which writes the file anew with a note of its own.
func sameManifest(installed, original []byte) bool {
	var a, b map[string]any
	err := errors.Join(json.Unmarshal(installed, &a), json.Unmarshal(original, &b))
	delete(a, "__metadata")
	return err == nil && reflect.DeepEqual(a, b)
}
