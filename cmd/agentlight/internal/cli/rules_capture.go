package cli

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"agentlight/internal/text"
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
