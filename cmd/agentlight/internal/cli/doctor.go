package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"agentlight/hookinstaller"
	"agentlight/internal/advice"
	"agentlight/internal/config"
	"agentlight/internal/desktop"
	"agentlight/internal/desktop/login"
	"agentlight/internal/desktop/notify"
	"agentlight/internal/desktop/window"
	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/status"
	"agentlight/internal/terminal"
	"agentlight/internal/text"
	"agentlight/internal/watch"
	"agentlight/statusd"
)

// diagnosis is the output of `doctor --json`.
type diagnosis struct {
	Version       int                     `json:"version"`
	OK            bool                    `json:"ok"`
	Agents        []hookinstaller.Checkup `json:"agents"`
	Daemon        bool                    `json:"daemon"`
	TrayHost      bool                    `json:"tray_host"`
	RaisesWindows bool                    `json:"raises_windows"`
	TellsLook     bool                    `json:"tells_look"`
	Notifications bool                    `json:"notifications"`
	Autostart     bool                    `json:"autostart"`
	Findings      []finding               `json:"findings"`

	meterAdvice string // no finding, since nothing is wrong without a meter
}

type finding struct {
	Topic   string `json:"topic"` // an agent's name, or a part of agentlight
	Broken  bool   `json:"broken"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
}

func doctorCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check the hooks, the desktop and the settings", GroupID: groupFirst, Args: cobra.NoArgs,
		Long: "Check the hooks, the desktop and the settings, and say how to mend each finding.\n" +
			"It exits with 1 if something is broken; warnings alone leave the status at 0.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			d, store := diagnosis{Version: 1, Findings: []finding{}}, statusd.Open(a.dirs)
			d.checkHooks(cmd, a.dirs)
			d.checkDesktop(cmd.Context(), store)
			d.checkFiles(a)
			d.checkSources(store, a.dirs)
			d.OK = !slices.ContainsFunc(d.Findings, func(f finding) bool { return f.Broken })
			var err error
			if asJSON {
				err = printJSON(cmd, d)
			} else {
				err = d.print(cmd)
			}
			if err == nil && !d.OK {
				return exitStatus(1)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (d *diagnosis) add(topic string, broken bool, problem, fix string) {
	d.Findings = append(d.Findings, finding{topic, broken, text.Clean(problem, 1000), text.Clean(fix, 1000)})
}

func (d *diagnosis) checkHooks(cmd *cobra.Command, dirs paths.Dirs) {
	var shared []hookinstaller.Problem
	d.Agents, shared = hookinstaller.New(dirs).Check(cmd.Context())
	for _, p := range shared {
		d.add("hook", p.Broken, p.What, p.Fix)
	}
	for _, agent := range d.Agents {
		for _, p := range agent.Problems {
			d.add(agent.Name, p.Broken, p.What, p.Fix)
		}
	}
	log := files.Log{Path: dirs.Log("hook.log")}
	recent := slices.DeleteFunc(log.Lines(), func(line []byte) bool {
		stamp, _, _ := bytes.Cut(line, []byte(" "))
		at, err := time.Parse(time.RFC3339, string(stamp))
		return err != nil || time.Since(at) > 24*time.Hour
	})
	if n := len(recent); n > 0 {
		d.add("hook", false, fmt.Sprintf("failures in the last day: %d; the latest is %s", n, recent[n-1]),
			"no agent was disturbed, but the light may have missed an event; if it goes on, report it with "+paths.Short(log.Path))
	}
}

// checkDesktop only warns: a server has no desktop, and `status` needs no daemon.
func (d *diagnosis) checkDesktop(ctx context.Context, store *statusd.Store) {
	session, login := desktop.Probe(), login.AutostartStatus()
	d.Daemon, d.Autostart = store.Running(), login.On
	d.TrayHost, d.Notifications = session.Tray == nil, session.Notifications == nil
	if !d.Daemon {
		d.add("daemon", false, "it is not running, so there is no icon, no alert and no screen reading",
			"run `agentlight`, or `agentlight daemon` where there is no desktop")
	}
	lacks := []error{session.Tray, session.Notifications}
	if session.Bus != nil || session.Display != nil && session.Tray != nil {
		lacks = []error{cmp.Or(session.Display, session.Bus)} // the cause of the others
	}
	if session.Notifications == nil {
		lacks = append(lacks, notify.Trouble())
	}
	windows := window.Probe(ctx)
	d.RaisesWindows, d.TellsLook = windows.Raise == nil, windows.Look == nil
	switch {
	case session.Display != nil:
	case windows.Raise != nil:
		lacks = append(lacks, fmt.Errorf("no jump can raise a window, and no look is noticed: %w", windows.Raise))
	default:
		lacks = append(lacks, windows.Look, terminal.LookTrouble(ctx))
	}
	for _, lack := range lacks {
		if lack != nil {
			problem, fix := splitAdvice(lack, "start agentlight inside your desktop session")
			d.add("desktop", false, problem, fix)
		}
	}
	if login.Problem != "" {
		d.add("autostart", false, login.Problem, "run `agentlight autostart on`, or `off`")
	}
	for _, caveat := range login.Caveats() {
		problem, fix := advice.Split(caveat)
		d.add("autostart", false, problem, fix)
	}
}

func (d *diagnosis) checkFiles(a *app) {
	_, problems := config.Load(a.dirs.Settings())
	for _, problem := range problems {
		d.add("settings", true, problem.Error(), "edit that file; `agentlight config list` shows every setting")
	}
	for _, warning := range a.screenRules().Warnings() {
		d.add("rules", true, warning.Error(), "mend or remove that file; `agentlight rules check FILE` tries it")
	}
}

func (d *diagnosis) checkSources(store *statusd.Store, dirs paths.Dirs) {
	snapshot, sweep, err := store.Look()
	defer sweep()
	if err != nil {
		d.add("state", true, err.Error(), "make "+paths.Short(dirs.State)+" readable, or move it away")
	}
	watcher := watch.NewFiles()
	defer watcher.Close()
	watcher.Add(dirs.State)
	if err := watcher.Refused(); err != nil && !d.Daemon { // a daemon reports its own watches
		snapshot.Problems = append(snapshot.Problems, status.NewProblem("file watches", err))
	}
	for _, p := range snapshot.Problems {
		if p.Source != "settings" && p.Source != "remotes" { // their files have checks of their own
			d.add(p.Source, p.Host == "", p.Cause, cmp.Or(p.Fix, "the daemon keeps trying"))
		}
	}
	if _, err := statusd.Remotes(dirs); err != nil {
		d.add("remotes", true, err.Error(), "remove that file, and add the remotes again")
	}
	for _, host := range snapshot.Hosts {
		if host.Problem != "" {
			d.add("remotes", false, host.Name+" is lost: "+host.Problem, "check that it can be reached without a prompt; the daemon keeps trying")
		}
	}
	usage := statusd.OpenUsage(dirs).Read()
	if agent, advice := meterAdvice(dirs, usage); agent.Found {
		d.meterAdvice = advice
	}
	for _, problem := range usage.Problems {
		d.add("usage", false, problem.AgentName+": "+problem.Message, "see `agentlight usage`; the light does not depend on it")
	}
	for _, problem := range store.SideProblems() {
		d.add("side signals", false, problem.Error(), "the hooks still work, but approvals and interrupts may show late; upgrade agentlight")
	}
}
