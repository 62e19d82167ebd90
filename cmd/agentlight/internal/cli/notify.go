package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentlight/internal/config"
	"agentlight/internal/desktop/keyring"
	"agentlight/internal/status"
	"agentlight/statusd"
)

func notifyCommand(a *app) *cobra.Command {
	set := func(use, short, key, value string) *cobra.Command {
		return &cobra.Command{
			Use: use, Short: short, Args: cobra.NoArgs,
			RunE: func(*cobra.Command, []string) error { return config.Set(a.dirs, key, value) },
		}
	}
	done := &cobra.Command{
		Use: "done on|off", Short: "Say whether a finished turn is worth an alert",
		ValidArgs: []string{"on", "off"}, Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error { return config.Set(a.dirs, "notify.done", args[0]) },
	}
	mute := &cobra.Command{
		Use: "mute DURATION", Short: "Quiet notifications, the pop-in and push for a while", Args: cobra.ExactArgs(1),
		Example: "  agentlight notify mute 90m", ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			until, err := quietUntil(args[0])
			if err == nil {
				err = a.do(cmd, status.Action{Verb: status.DoMute, Until: until})
			}
			if err == nil {
				cmd.Printf("Muted until %s. The light and the inbox carry on.\n", quietEnd(until))
			}
			return err
		},
	}
	unmute := &cobra.Command{
		Use: "unmute", Short: "End a mute", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.do(cmd, status.Action{Verb: status.DoMute}) },
	}
	return parent("notify", "Switch, mute and test notifications", groupAlerts,
		set("on", "Show desktop notifications", "notify.enabled", "true"),
		set("off", "Show no desktop notifications", "notify.enabled", "false"),
		done, mute, unmute, notifyStatusCommand(a), notifyTestCommand(a), notifyTokenCommand(a))
}

// quietUntil reads the length of a mute or a snooze.
func quietUntil(value string) (time.Time, error) {
	span, err := config.ParseDuration(value)
	if err == nil && (span < time.Second || span > 30*24*time.Hour) {
		err = errors.New("use 1s to 30d")
	}
	if err != nil {
		return time.Time{}, usagef("cannot keep quiet for %q: %w", value, err)
	}
	return time.Now().Add(span), nil
}

func quietEnd(until time.Time) string { return until.Local().Format("Mon 2 Jan 15:04") }

func notifyTestCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "test", Short: "Send a test alert to the desktop, each push service and notify.command", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (failed error) {
			for _, result := range statusd.TestAlerts(cmd.Context(), a.settings(cmd)) {
				if result.Err != nil {
					warn(cmd, fmt.Errorf("%s: %w", result.Channel, result.Err))
					failed = exitStatus(1)
				} else {
					cmd.Printf("%s: sent\n", result.Channel)
					a.pushMended(cmd, result.Channel)
				}
			}
			return failed
		},
	}
}

// pushMended lets the daemon drop a service's problem.
func (a *app) pushMended(cmd *cobra.Command, name string) {
	if err := statusd.Open(a.dirs).PushMended(name); err != nil {
		warn(cmd, err)
	}
}

// warnOfRefusedPush says at once what `status` would list.
func (a *app) warnOfRefusedPush(cmd *cobra.Command) {
	for _, problem := range statusd.PushRefusals(statusd.Open(a.dirs).Settings()) {
		warn(cmd, errors.New(problem.Message))
	}
}

func notifyTokenCommand(a *app) *cobra.Command {
	names := statusd.PushSecrets()
	// Its errors quote no argument, which could be a token.
	oneName := func(_ *cobra.Command, args []string) error {
		if len(args) != 1 || !slices.Contains(names, args[0]) {
			return fmt.Errorf("give only the name, one of %s; a token is read from standard input", strings.Join(names, ", "))
		}
		return nil
	}
	set := &cobra.Command{
		Use: "set NAME", Short: "Store a token, typed at a prompt or piped in", Args: oneName, ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			token, err := keyring.ReadSecret(cmd.InOrStdin(), cmd.ErrOrStderr(), args[0]+": ")
			if err == nil {
				err = keyring.OwnSecret(args[0]).Set(cmd.Context(), token)
			}
			if err == nil {
				a.pushMended(cmd, args[0])
				a.warnOfRefusedPush(cmd)
			}
			return err
		},
	}
	remove := &cobra.Command{
		Use: "delete NAME", Short: "Remove a token", Args: oneName, ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			err := keyring.OwnSecret(args[0]).Delete(cmd.Context())
			if err == nil {
				a.pushMended(cmd, args[0])
			}
			return err
		},
	}
	cmd := parent("token", "Keep the tokens for push in the system's keyring", "", set, remove)
	cmd.Long = cmd.Short + ".\n\nNAME is one of " + strings.Join(names, ", ") + "."
	return cmd
}

// notifyStatus is the document of `notify status --json`.
type notifyStatus struct {
	Version    int                  `json:"version"`
	Enabled    bool                 `json:"enabled"`
	Done       bool                 `json:"done"`
	Private    bool                 `json:"private"`
	Sound      bool                 `json:"sound"`
	Push       []string             `json:"push"`
	MutedUntil time.Time            `json:"muted_until,omitzero"`
	Snoozed    map[string]time.Time `json:"snoozed"` // by session id
	Running    bool                 `json:"running"`
}

func notifyStatusCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "status", Short: "Tell what is switched on, and what keeps quiet until when", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			store := statusd.Open(a.dirs)
			snapshot, err := store.Snapshot()
			if err != nil {
				return err
			}
			s := newNotifyStatus(a.settings(cmd), snapshot)
			s.Running = store.Running()
			if asJSON {
				return printJSON(cmd, s)
			}
			return s.print(cmd, snapshot.Sessions)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func newNotifyStatus(settings config.Settings, snapshot status.Snapshot) notifyStatus {
	n := settings.Notify
	s := notifyStatus{
		Version: 1, Enabled: n.Enabled, Done: n.Done, Private: n.Private, Sound: n.Sound,
		Push: settings.Push.Services(), MutedUntil: snapshot.MutedUntil, Snoozed: map[string]time.Time{},
	}
	for _, session := range snapshot.Sessions {
		if !session.SnoozedUntil.IsZero() {
			s.Snoozed[session.ID] = session.SnoozedUntil
		}
	}
	return s
}

func (s notifyStatus) print(cmd *cobra.Command, sessions []status.Session) error {
	word := map[bool]string{true: "on", false: "off"}
	rows := [][]string{
		{"Notifications", word[s.Enabled]},
		{"When done", word[s.Done]},
		{"Private", word[s.Private]},
		{"Sound", word[s.Sound]},
		{"Push", cmp.Or(strings.Join(s.Push, ", "), "off")},
	}
	if !s.MutedUntil.IsZero() {
		rows = append(rows, []string{"Muted", "until " + quietEnd(s.MutedUntil)})
	}
	for _, session := range sessions {
		if until, snoozed := s.Snoozed[session.ID]; snoozed {
			rows = append(rows, []string{"Snoozed", session.ID + " (" + session.Name + ") until " + quietEnd(until)})
		}
	}
	err := printTable(cmd.OutOrStdout(), rows)
	if !s.Running {
		cmd.Println("Nothing is sent until `agentlight` or `agentlight daemon` runs.")
	}
	return err
}
