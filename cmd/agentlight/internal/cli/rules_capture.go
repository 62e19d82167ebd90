package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/spf13/cobra"

	"agentlight/internal/screenrules"
	"agentlight/internal/text"
	"agentlight/internal/vt"
	"agentlight/internal/wrapper"
)

func rulesCaptureCommand(a *app) *cobra.Command {
	var agent, folder string
	cmd := &cobra.Command{
		Use:   "capture [--agent NAME] [--dir FOLDER] -- COMMAND...",
		Short: "Run an agent, and save its screen as a fixture on F12 (Ctrl+] ends it)",
		Args:  needsCommand, DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			recorder, err := newRecorder(a, cmd, agent, folder, args)
			if err != nil {
				return err
			}
			cmd.PrintErrln("agentlight: F12 saves the screen, and Ctrl+] ends the program.")
			exit, err := wrapper.Run(wrapper.Command{Args: args, Env: os.Environ()}, recorder)
			result := recorder.Result()
			for _, path := range result.Files {
				cmd.Println("Saved " + text.Clean(path, 500))
			}
			if len(result.Files) > 0 {
				cmd.Println("Check each `#! expect` line, and remove anything private before you share a file.")
			}
			if result.Quit || result.Err != nil {
				return result.Err
			}
			return endAs(cmd, exit, err)
		},
	}
	wrappedAgentFlag(cmd, &agent)
	cmd.Flags().StringVar(&folder, "dir", ".", "the `FOLDER` to save in")
	return cmd
}

func newRecorder(a *app, cmd *cobra.Command, name, folder string, args []string) (*screenRecorder, error) {
	if name != "" {
		if err := checkAgentName(name); err != nil {
			return nil, err
		}
	}
	if !wrapper.Available() {
		return nil, errors.New("there is no screen to capture; run this in a terminal")
	}
	if !a.settings(cmd).Screen.Enabled {
		return nil, errors.New("reading screens is off; turn it on with `agentlight config set screen.enabled true`")
	}
	library := a.screenRules()
	warnOfOverrides(cmd, library)
	recorder := &screenRecorder{Folder: folder, Name: cmp.Or(name, filepath.Base(args[0])), Bell: cmd.OutOrStdout()}
	if agent, known := library.Identify(args[0], args); known && name == "" {
		recorder.Name = agent.Name
	}
	recorder.Rules, _ = library.Rules(recorder.Name) // a new agent has none yet
	return recorder, os.MkdirAll(folder, 0o700)
}

// screenRecorder is a wrapper.Observer that saves the screen on F12 and ends the program on Ctrl+].
type screenRecorder struct {
	Folder string
	Name   string             // files are NAME-001.txt and up
	Rules  *screenrules.Rules // whose verdict a fixture expects; nil for none
	Bell   io.Writer          // rung after each save

	keys     *regexp.Regexp
	terminal *wrapper.Terminal
	screen   vt.Terminal

	mu     sync.Mutex
	result captureResult
}

// captureResult is what a recording came to.
type captureResult struct {
	Files []string
	Err   error
	Quit  bool // Ctrl+] ended the program
}

// The two keys in their plain form, and as the kitty protocol, modifyOtherKeys
// and Windows' input mode spell a press. Agents turn these on.
const (
	saveKey = `\x1b\[24(?:;(?:1|65|129|193)(?::1)?)?~|\x1b\[123;\d*;\d*;1;\d*;\d*_`
	quitKey = `\x1d|\x1b\[93;(?:5|69|133|197)(?::1)?u|\x1b\[27;5;93~|\x1b\[\d*;\d*;29;1;\d*;\d*_`
)

// Started implements wrapper.Observer.
func (r *screenRecorder) Started(t *wrapper.Terminal) {
	r.terminal, r.keys = t, regexp.MustCompile("("+quitKey+")|"+saveKey)
}

// Resized implements wrapper.Observer.
func (r *screenRecorder) Resized(width, height int) { r.screen.Resize(width, height) }

// Suspended implements wrapper.Observer.
func (r *screenRecorder) Suspended(bool) {}

// Output implements wrapper.Observer.
func (r *screenRecorder) Output(data []byte) []byte { return r.screen.Feed(data, func(vt.Event) {}) }

// Input keeps the two keys from the program. It saves before it passes on a
// later key, which could change the screen.
func (r *screenRecorder) Input(data []byte) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.keys.ReplaceAllFunc(data, func(key []byte) []byte {
		if r.keys.FindSubmatch(key)[1] != nil {
			r.quit()
		} else if path, err := r.save(); err != nil {
			r.result.Err = err
		} else {
			r.result.Files = append(r.result.Files, path)
			_, _ = io.WriteString(r.Bell, "\a")
		}
		return nil
	})
}

// quit hangs up. A program that ignores that is killed when the key comes again.
func (r *screenRecorder) quit() {
	if !r.result.Quit {
		r.result.Quit = true
		r.terminal.HangUp()
	} else if program, err := os.FindProcess(r.terminal.Child()); err == nil {
		_ = program.Kill()
	}
}

// Ended takes back the modes of a program that was cut off.
func (r *screenRecorder) Ended(exit wrapper.Exit) []byte {
	if exit.Signal == 0 && !r.Result().Quit {
		return nil
	}
	return []byte(r.screen.Modes().Undo())
}

// Result returns what has been saved.
func (r *screenRecorder) Result() captureResult {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.result
}

// save never overwrites an earlier fixture.
func (r *screenRecorder) save() (string, error) {
	view := r.screen.Look()
	fixture := screenrules.Fixture{Screen: screenrules.Screen{Text: view.Text, Title: view.Title, Alt: view.Modes.Alternate()}, Source: "rules capture"}
	if r.Rules != nil {
		verdict := r.Rules.Judge(fixture.Screen)
		fixture.State, fixture.Rule = verdict.State, verdict.Rule
	}
	for number := 1; ; number++ {
		path := filepath.Join(r.Folder, fmt.Sprintf("%s-%03d.txt", r.Name, number))
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", fmt.Errorf("a screen was not saved: %w; choose another folder with --dir", err)
		}
		_, err = file.Write(fixture.Bytes())
		return path, errors.Join(err, file.Close())
	}
}
