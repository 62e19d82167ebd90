package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"agentlight/hookinstaller"
	"agentlight/internal/paths"
	"agentlight/internal/text"
)

// pickStep picks one of an extension's functions.
type pickStep func(hookinstaller.Extension) hookinstaller.ExtensionStep

func extensionCommand(a *app) *cobra.Command {
	var names []string
	var purposes string
	for _, e := range hookinstaller.Extensions() {
		names = append(names, e.Name)
		purposes += fmt.Sprintf("\n  %-8s%s", e.Name, e.Purpose)
	}
	var asJSON bool
	verb := func(use, short string, needsHost bool, step pickStep) *cobra.Command {
		return &cobra.Command{
			Use: use + " [" + strings.Join(names, "|") + "]", Short: short, ValidArgs: names,
			Long: short + ". With no name, that is every one whose host is found.\n" + purposes,
			Args: func(_ *cobra.Command, args []string) error {
				if len(args) > 1 || len(args) == 1 && !slices.Contains(names, args[0]) {
					return fmt.Errorf("there is no extension %q; choose from %s", strings.Join(args, " "), strings.Join(names, ", "))
				}
				return nil
			},
			RunE: func(cmd *cobra.Command, args []string) error {
				placements, lacking, err := stepExtensions(cmd.Context(), a.dirs, args, step)
				switch {
				case asJSON:
					return errors.Join(err, printJSON(cmd, map[string]any{"version": 1, "extensions": placements}))
				case len(placements) > 0 || err != nil:
					printPlacements(cmd, placements)
				case needsHost:
					return errors.New("no host was found\n" + lacking)
				default:
					cmd.Print("No host was found.\n" + lacking)
				}
				return err
			},
		}
	}
	status := verb("status", "Say where an extension is installed", false, func(e hookinstaller.Extension) hookinstaller.ExtensionStep { return e.Status })
	status.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd := parent("extension", "Add agentlight to an editor or a desktop", groupSetUp,
		verb("install", "Install an extension", true, func(e hookinstaller.Extension) hookinstaller.ExtensionStep { return e.Install }),
		verb("uninstall", "Remove an extension", false, func(e hookinstaller.Extension) hookinstaller.ExtensionStep { return e.Uninstall }),
		status)
	cmd.Long = cmd.Short + ". Everything else works without these.\n" + purposes
	return cmd
}

// stepExtensions runs a step of the named extensions, or of all. lacking says what each needs.
func stepExtensions(ctx context.Context, dirs paths.Dirs, names []string, step pickStep) (all []hookinstaller.Placement, lacking string, failures error) {
	all = []hookinstaller.Placement{}
	for _, e := range hookinstaller.Extensions() {
		if len(names) == 0 || slices.Contains(names, e.Name) {
			placements, err := step(e)(ctx, dirs)
			all, failures = append(all, placements...), errors.Join(failures, err)
			lacking += e.Name + " needs " + e.Hosts + "\n"
		}
	}
	return all, lacking, failures
}

func printPlacements(cmd *cobra.Command, placements []hookinstaller.Placement) {
	for _, p := range placements {
		cmd.Println(p.Host + ": the extension is " + either(p.Installed, "installed", "not installed"))
		if p.Note != "" {
			cmd.Println("  " + text.Clean(p.Note, 2000))
		}
	}
}

// removeExtensions is the extensions' part of `agentlight uninstall`.
func removeExtensions(cmd *cobra.Command, dirs paths.Dirs, options hookinstaller.Options) (status error) {
	for _, e := range hookinstaller.Extensions() {
		switch {
		case !e.Placed(dirs):
		case options.DryRun:
			printDone(cmd, "Removed the extension "+e.Name, options)
		default:
			placements, err := e.Uninstall(cmd.Context(), dirs)
			printPlacements(cmd, placements)
			status = errors.Join(status, warned(cmd, err))
		}
	}
	return status
}
