package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"agentlight/hookinstaller"
	"agentlight/internal/desktop/login"
	"agentlight/internal/desktop/notify"
	"agentlight/internal/iconfiles"
	"agentlight/internal/paths"
	"agentlight/statusd"
)

func uninstallCommand(a *app) *cobra.Command {
	var options hookinstaller.Options
	var purge bool
	cmd := &cobra.Command{
		Use: "uninstall [AGENT...]", Short: "Take the hooks out again", GroupID: groupFirst,
		Long: "Take the hooks out of the named agents' configs. With no name: out of every config that\n" +
			"they were ever put in, remove the extensions, and stop starting at login.\n\n" +
			"A config that you have not touched since gets its original bytes back.",
		Args: hookedAgentArgs, ValidArgs: hookedAgents(),
		RunE: func(cmd *cobra.Command, names []string) error {
			installer := hookinstaller.New(a.dirs)
			var status error
			if purge {
				if err := quitFirst(cmd, a, options); err != nil {
					return fmt.Errorf("%w. Nothing was changed", err)
				}
			}
			for _, name := range names {
				result, err := installer.Uninstall(name, options)
				status = errors.Join(status, printResult(cmd, result, err, options))
			}
			if len(names) == 0 {
				// The entry goes first: it may be in a folder that an install made.
				status = errors.Join(stopAutostart(cmd, options), removeLauncher(cmd, options), unregister(cmd, options), removeExtensions(cmd, a.dirs, options), uninstallAll(cmd, installer, options))
			}
			if purge && len(names) == 0 && status == nil { // after a failure, the program is needed for another try
				status = removePrograms(cmd, installer, options)
			}
			if purge {
				status = errors.Join(status, purgeState(cmd, a, installer, options))
			}
			return endInstall(cmd, status, options)
		},
	}
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the changes and make none")
	cmd.Flags().BoolVar(&purge, "purge", false, "also quit, and remove sessions, inbox, logs and the programs that setup installed; your settings stay")
	return cmd
}

func uninstallAll(cmd *cobra.Command, installer *hookinstaller.Installer, options hookinstaller.Options) error {
	results, err := installer.UninstallAll(options)
	for _, result := range results {
		_ = printResult(cmd, result, nil, options)
	}
	if len(results) == 0 && err == nil {
		cmd.Println("No hooks are installed.")
	}
	return warned(cmd, err)
}

func stopAutostart(cmd *cobra.Command, options hookinstaller.Options) error {
	if !login.AutostartStatus().Registered {
		return nil
	}
	var notes []string
	if !options.DryRun {
		var err error
		if notes, err = login.DisableAutostart(); err != nil {
			return warned(cmd, err)
		}
	}
	printDone(cmd, "Start at login: turned off", options)
	printNotes(cmd, notes)
	return nil
}

func removeLauncher(cmd *cobra.Command, options hookinstaller.Options) error {
	if path := login.EditedLauncher(); path != "" {
		printDone(cmd, "Left the launcher "+paths.Short(path)+", since you have edited it", options)
	}
	if !login.HasLauncher() {
		return nil
	}
	if !options.DryRun {
		if err := login.RemoveLauncher(); err != nil {
			return warned(cmd, err)
		}
	}
	printDone(cmd, "Removed the launcher", options)
	return nil
}

func removePrograms(cmd *cobra.Command, installer *hookinstaller.Installer, options hookinstaller.Options) error {
	removed, err := installer.RemovePrograms(options)
	if len(removed) > 0 {
		printDone(cmd, "Removed the programs that setup installed in "+paths.Short(filepath.Dir(removed[0])), options)
	}
	return warned(cmd, err)
}

func unregister(cmd *cobra.Command, options hookinstaller.Options) error {
	if options.DryRun {
		return nil
	}
	return warned(cmd, notify.Unregister())
}

// quitFirst ends the daemon, which would write its state again.
func quitFirst(cmd *cobra.Command, a *app, options hookinstaller.Options) (err error) {
	store := statusd.Open(a.dirs)
	if store.LinkStandsIn() { // ending it would not help, since the other machine connects again
		return errors.New("another machine is linked to this one, and would write the state again; run `agentlight remote remove` there first, or leave out --purge")
	}
	ran := store.Running()
	if !options.DryRun {
		ran, err = statusd.Quit(cmd.Context(), a.dirs)
	}
	if ran && err == nil {
		printDone(cmd, "Quit the running agentlight", options)
	}
	return err
}

func purgeState(cmd *cobra.Command, a *app, installer *hookinstaller.Installer, options hookinstaller.Options) error {
	if !options.DryRun {
		iconfiles.Remove()
		if err := installer.Purge(); err != nil {
			return warned(cmd, err)
		}
	}
	printDone(cmd, "Removed sessions, inbox and logs from "+paths.Short(a.dirs.State), options)
	return nil
}

// warned prints err now, so that the command can go on, and turns it into exit status 1.
func warned(cmd *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	warn(cmd, err)
	return exitStatus(1)
}
