package cli

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentlight/assets"
	"agentlight/hookinstaller"
	"agentlight/internal/advice"
	"agentlight/internal/desktop"
	"agentlight/internal/i18n"
	"agentlight/internal/paths"
	"agentlight/internal/text"
)

func (d *diagnosis) print(cmd *cobra.Command) error {
	rows := [][]string{{"AGENT", "FOUND", "HOOKS", "DRY RUN", "LAST EVENT", "CONFIG"}}
	for _, agent := range d.Agents {
		dryRun, last := "-", "-"
		if agent.DryRun != nil {
			dryRun = either(*agent.DryRun, "passed", "failed")
		}
		if !agent.LastEvent.IsZero() {
			last = text.Span(time.Since(agent.LastEvent)) + " ago"
		} else if agent.Installed {
			last = "none yet"
		}
		rows = append(rows, []string{agent.Name, either(agent.Found, "yes", "no"), hookStanding(agent), dryRun, last, text.Clean(paths.Short(agent.Config), 200)})
	}
	if err := printTable(cmd.OutOrStdout(), rows); err != nil {
		return err
	}
	cmd.Printf("\nDaemon: %s. Tray host: %s. Notification service: %s. Start at login: %s.\n", either(d.Daemon, "running", "not running"),
		either(d.TrayHost, "yes", "no"), either(d.Notifications, "yes", "no"), either(d.Autostart, "on", "off"))
	cmd.Printf("This desktop can show the light: %s. Raise a window: %s. Tell a look: %s.\n\n",
		either(d.TrayHost, "yes", "no"), either(d.RaisesWindows, "yes", "no"), either(d.TellsLook, "yes", "no"))
	for _, broken := range []bool{true, false} {
		for _, f := range d.Findings {
			if f.Broken == broken {
				cmd.Printf("%s  %s: %s\n    fix: %s\n", either(broken, "BROKEN ", "warning"), f.Topic, f.Problem, asStarted(f.Fix))
			}
		}
	}
	if d.meterAdvice != "" {
		cmd.Println(d.meterAdvice)
	}
	if lacks := d.lacks(); d.OK && len(lacks) > 0 {
		cmd.Printf("The light cannot work in full yet: %s.\n", strings.Join(lacks, "; "))
	} else if d.OK {
		cmd.Println("Nothing is broken.")
	}
	return nil
}

// lacks lists what is no fault, and still keeps the light from showing an agent.
func (d *diagnosis) lacks() (lacks []string) {
	if !slices.ContainsFunc(d.Agents, func(agent hookinstaller.Checkup) bool { return agent.Installed }) {
		lacks = append(lacks, "no hooks are installed")
	}
	if !d.Daemon {
		lacks = append(lacks, "agentlight is not running")
	}
	if !d.TrayHost && desktop.HasDisplay() {
		lacks = append(lacks, "the desktop has no tray")
	}
	if !d.RaisesWindows && desktop.HasDisplay() {
		lacks = append(lacks, "no window can be raised")
	}
	return lacks
}

func hookStanding(agent hookinstaller.Checkup) string {
	switch {
	case !agent.Installed:
		return "-"
	case agent.SwitchedOff:
		return "switched off"
	case agent.Trusted != nil:
		return either(*agent.Trusted, "trusted", "not trusted")
	}
	return "installed"
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// splitAdvice parts an error into its cause and its fix. A Lack names its fix in the catalogue.
func splitAdvice(err error, otherwise string) (problem, fix string) {
	if cure := desktop.CureFor(err, i18n.For(assets.Words)); cure != "" {
		return err.Error(), cure
	}
	problem, fix = advice.Split(err)
	return problem, cmp.Or(fix, otherwise)
}
