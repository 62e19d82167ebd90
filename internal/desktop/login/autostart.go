// Package login is how a desktop starts the tray: an XDG autostart entry, a LaunchAgent or a value under
// the Windows Run key, a launcher, and what a program started in those ways finds around it.
package login

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"agentlight/internal/advice"
	"agentlight/internal/aside"
	"agentlight/internal/files"
	"agentlight/internal/paths"
)

// Autostart is what will happen at the next login.
type Autostart struct {
	On bool `json:"on"`
	// Registered is true also for an entry that will not work; Problem says why not.
	Registered bool   `json:"registered"`
	Problem    string `json:"problem,omitempty"`
	Place      string `json:"place"`
	Program    string `json:"program,omitempty"`
}

// entry is what the system has on record.
type entry struct {
	program  string
	disabled bool // in the desktop's own settings
}

// AutostartStatus reads the entry. One that cannot be read starts nothing, and counts as absent.
func AutostartStatus() Autostart {
	e, registered := read()
	state := Autostart{Registered: registered, Place: place(), Program: e.program}
	switch _, err := exec.LookPath(e.program); {
	case !registered:
	case e.disabled:
		state.Problem = "the entry is switched off in your desktop's settings"
	case err != nil:
		state.Problem = fmt.Sprintf("the entry starts %q, which is gone", e.program)
	default:
		state.On = true
	}
	return state
}

// Caveats lists why an entry that is on may not do what the user expects.
func (s Autostart) Caveats() []error {
	if !s.On {
		return nil
	}
	var caveats []error
	entered, _ := exec.LookPath(s.Program) // it is on, so it is there
	if program, err := TrayProgram(); err == nil && !files.SameContent(program, entered) {
		caveats = append(caveats, advice.New("the entry starts another copy, "+paths.Short(entered), "run `agentlight autostart on` to start this one"))
	}
	if wm, found := FindWindowManager(); found && !wm.StartsTray() {
		caveats = append(caveats, advice.New(wm.Name+" does not read the entry by itself", "add `"+wm.Line(entered)+"` to its config"))
	}
	return caveats
}

// EnableAutostart registers the running program, in place of any earlier entry.
// The notes say where an entry that the user had edited is kept.
func EnableAutostart() (notes []string, _ error) {
	program, err := TrayProgram()
	if err != nil {
		return nil, err
	}
	return EnableAutostartOf(program)
}

// EnableAutostartOf is EnableAutostart for a program that TrayProgramOf has named.
func EnableAutostartOf(program string) (notes []string, err error) {
	if !storable(program) {
		err = advice.With(fmt.Errorf("the path %q cannot be stored", program), "move the program")
	}
	if err == nil && strings.Contains(program, "/AppTranslocation/") {
		err = advice.New("macOS runs a downloaded app from a path that will be gone", "move agentlight.app to Applications first")
	}
	if err == nil {
		notes, err = setEditsAside()
	}
	if err == nil {
		err = write(program)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", paths.Short(place()), err)
	}
	return notes, nil
}

// setEditsAside copies each entry that is not as we would have written it.
func setEditsAside() (notes []string, _ error) {
	edits, err := edited()
	if err != nil || len(edits) == 0 {
		return nil, err
	}
	dirs, err := paths.Default()
	for _, from := range slices.Sorted(maps.Keys(edits)) {
		if kept := aside.New(dirs, from, edits[from]); err == nil {
			notes, err = append(notes, kept.Note()), kept.Write()
		}
	}
	return notes, err
}

// storable refuses control characters and broken UTF-8, which no format can hold.
func storable(path string) bool {
	return !strings.ContainsFunc(path, func(r rune) bool { return unicode.IsControl(r) || r >= '\ufffd' && r <= '\uffff' })
}

// DisableAutostart removes the entry, if there is one. The notes are as for EnableAutostart.
func DisableAutostart() (notes []string, _ error) {
	notes, err := setEditsAside()
	if err == nil {
		err = remove()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot remove %s: %w", paths.Short(place()), err)
	}
	return notes, nil
}

// TrayProgram is the lasting path by which the system should start this program with no terminal.
func TrayProgram() (string, error) {
	self, err := paths.Program()
	if err != nil {
		return "", err
	}
	return TrayProgramOf(self), nil
}

// TrayProgramOf is TrayProgram for any copy of this program.
func TrayProgramOf(program string) string {
	if inside := InsideBundle(program); inside != "" {
		return inside
	}
	if runtime.GOOS == "windows" {
		// The second build of this program opens no console.
		if windowless, err := exec.LookPath(filepath.Join(filepath.Dir(program), "agentlight-tray.exe")); err == nil {
			return windowless
		}
	}
	return program
}

// folderVariables select the folders in use. The login session will not have a
// variable that is set in a shell's profile.
func folderVariables() []string {
	dirs, _ := paths.Default()
	if os.Getenv("AGENTLIGHT_HOME") != "" {
		return []string{"AGENTLIGHT_HOME=" + dirs.State}
	}
	home, _ := os.UserHomeDir()
	return dirs.Moved(runtime.GOOS, home)
}
