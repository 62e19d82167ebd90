package hookinstaller

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"

	"agentlight/assets"
	"agentlight/internal/desktop"
	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/subprocess"
)

// GNOME Shell loads an extension only if it names the shell's version.
const (
	oldestShell      = 42
	firstModuleShell = 45 // extensions are ES modules from here on
	newestShell      = 50 // a newer one that is found is added
)

// GNOMEExtension is our extension for GNOME Shell.
func GNOMEExtension() Extension {
	return Extension{
		Name: "gnome", Purpose: "the light in GNOME's top bar, jumps, and quiet while you look",
		Hosts:   "GNOME Shell, with gnome-shell and gsettings on PATH",
		Install: inShell(installInShell), Uninstall: inShell(uninstallFromShell), Status: inShell(standingInShell),
		Placed: func(paths.Dirs) bool { return isFolder(desktop.ShellExtensionDir()) },
	}
}

func inShell(do func(context.Context, paths.Dirs) (Placement, error)) ExtensionStep {
	return func(ctx context.Context, dirs paths.Dirs) ([]Placement, error) {
		if _, missing := (subprocess.Program{Name: "gnome-shell"}).Find(); missing != nil && !isFolder(desktop.ShellExtensionDir()) {
			return nil, nil
		}
		p, err := do(ctx, dirs)
		if err != nil {
			return nil, fmt.Errorf("GNOME Shell: %w", err)
		}
		p.Extension, p.Host = "gnome", "GNOME Shell"
		return []Placement{p}, nil
	}
}

func installInShell(ctx context.Context, dirs paths.Dirs) (Placement, error) {
	kept, err := setEditsAside(dirs, desktop.ShellExtensionDir(), sparedInShell)
	if err == nil {
		err = placeInShell(ctx)
	}
	// A running shell does not know a new extension, so `gnome-extensions enable` would refuse it.
	if err == nil {
		err = setListed(ctx, "disabled-extensions", false)
	}
	if err == nil {
		err = setListed(ctx, "enabled-extensions", true)
	}
	if err != nil {
		return Placement{}, err
	}
	p, err := standingInShell(ctx, dirs)
	p.Note = sentences(p.Note, kept)
	return p, err
}

// sparedInShell is true for a file of which an install destroys nothing that the user wrote.
func sparedInShell(name string, data []byte) bool {
	return shellFiles(newestShell)[name] == "" || wroteInShell(name, data)
}

// RefreshGNOMEExtension renews an installed extension after an upgrade of agentlight or of GNOME.
// It leaves alone one that the user has edited.
func RefreshGNOMEExtension(ctx context.Context) error {
	if !desktop.OnGNOME() || !isFolder(desktop.ShellExtensionDir()) {
		return nil
	}
	if edits, err := editsIn(paths.Dirs{}, desktop.ShellExtensionDir(), sparedInShell); err != nil || len(edits) > 0 {
		return err
	}
	return placeInShell(ctx)
}

func placeInShell(ctx context.Context) error {
	answer, err := subprocess.Program{Name: "gnome-shell", Args: []string{"--version"}}.Output(ctx)
	if err != nil {
		return err
	}
	version, _ := strconv.Atoi(regexp.MustCompile(`\d+`).FindString(answer))
	if version < oldestShell {
		return fmt.Errorf("the extension needs version %d or later, and this is %q; AppIndicator can show the light", oldestShell, strings.TrimSpace(answer))
	}
	content := shellFiles(version)
	receipt := ""
	for _, name := range slices.Sorted(maps.Keys(content)) {
		receipt += digestOf([]byte(content[name])) + "  " + name + "\n"
	}
	content[shellReceipt] = receipt
	for name, want := range content {
		path := filepath.Join(desktop.ShellExtensionDir(), name)
		if have, _ := os.ReadFile(path); string(have) != want {
			err = errors.Join(err, files.Write(path, []byte(want), files.WriteOptions{}))
		}
	}
	return err
}

// shellFiles builds the extension for one side of GNOME 45.
func shellFiles(version int) map[string]string {
	source, first, last := assets.GNOMEExtension, firstModuleShell, max(version, newestShell)
	if version < firstModuleShell {
		source, first, last = withoutModules(source), oldestShell, firstModuleShell-1
	}
	var versions []string
	for v := first; v <= last; v++ {
		versions = append(versions, strconv.Itoa(v))
	}
	metadata, _ := json.MarshalIndent(map[string]any{
		"uuid": desktop.ShellExtensionID, "name": "agentlight", "shell-version": versions,
		"description": "Shows agentlight's light in the top bar, and lets it raise windows and follow the focus.",
	}, "", "  ")
	return map[string]string{"extension.js": source, "metadata.json": string(metadata) + "\n"}
}

func withoutModules(source string) string {
	source = regexp.MustCompile(`(?m)^import (\w+) from 'gi://(\w+)';`).ReplaceAllString(source, "const $1 = imports.gi.$2;")
	source = regexp.MustCompile(`(?m)^import \* as (\w+) from '.*/ui/(\w+)\.js';`).ReplaceAllString(source, "const $1 = imports.ui.$2;")
	return strings.Replace(source, "\nexport default class ", "\nclass ", 1) + "\nfunction init() {\n  return new Extension();\n}\n"
}

func uninstallFromShell(ctx context.Context, dirs paths.Dirs) (Placement, error) {
	dir := desktop.ShellExtensionDir()
	var p Placement
	if err := errors.Join(setListed(ctx, "enabled-extensions", false), setListed(ctx, "disabled-extensions", false)); err != nil && isFolder(dir) {
		p.Note = "It could not be switched off, so it runs on until you log out: " + err.Error()
	}
	kept, err := setEditsAside(dirs, dir, wroteInShell)
	if err != nil {
		return p, err
	}
	p.Note = sentences(p.Note, kept)
	if err := os.RemoveAll(dir); err != nil {
		return p, err
	}
	removeIfEmpty(filepath.Dir(dir))
	return p, nil
}

func standingInShell(ctx context.Context, _ paths.Dirs) (Placement, error) {
	p := Placement{Installed: isFolder(desktop.ShellExtensionDir())}
	if !p.Installed || desktop.ShellExtensionRuns() {
		return p, nil
	}
	enabled, err := shellList(ctx, "enabled-extensions")
	switch allOff, _ := shellSetting(ctx, "get", "disable-user-extensions"); {
	case allOff == "true":
		p.Note = "All extensions are switched off. Switch them on in GNOME's Extensions, then log out and in again."
	case !slices.Contains(enabled, desktop.ShellExtensionID):
		p.Note = "It is switched off. Installing it again switches it on."
	default:
		p.Note = "Log out and in again: GNOME loads a new extension only then."
	}
	return p, err
}

func shellSetting(ctx context.Context, verb string, args ...string) (string, error) {
	answer, err := subprocess.Program{Name: "gsettings", Args: append([]string{verb, "org.gnome.shell"}, args...)}.Output(ctx)
	return strings.TrimSpace(answer), err
}

func shellList(ctx context.Context, key string) (ids []string, err error) {
	answer, err := shellSetting(ctx, "get", key)
	if err != nil {
		return nil, err
	}
	list, err := dbus.ParseVariant(answer, dbus.SignatureOf(ids))
	if err == nil {
		err = list.Store(&ids)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the setting %s, so it was not changed: %w", key, err)
	}
	return ids, nil
}

// setListed adds our extension to one of the shell's lists, or takes it off, and keeps the others.
func setListed(ctx context.Context, key string, listed bool) error {
	ids, err := shellList(ctx, key)
	if err != nil || slices.Contains(ids, desktop.ShellExtensionID) == listed {
		return err
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return id == desktop.ShellExtensionID })
	if listed {
		ids = append(ids, desktop.ShellExtensionID)
	}
	if _, err := shellSetting(ctx, "set", key, dbus.MakeVariant(ids).String()); err != nil {
		return err
	}
	// With no bus, gsettings changes nothing and still succeeds.
	ids, err = shellList(ctx, key)
	if err == nil && slices.Contains(ids, desktop.ShellExtensionID) != listed {
		err = fmt.Errorf("the setting %s did not change; run this inside your GNOME session", key)
	}
	return err
}
