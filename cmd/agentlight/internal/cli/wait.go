package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentlight/internal/config"
	"agentlight/internal/status"
	"agentlight/statusd"
)

// waitGone stands for a session that has left the list.
const waitGone = "gone"

func waitCommand(a *app) *cobra.Command {
	var w waiter
	var timeout string
	var names []string
	for _, state := range status.States {
		names = append(names, string(state))
	}
	names = append(names, waitGone)
	cmd := &cobra.Command{
		Use: "wait SESSION --state STATE…", Short: "Wait until a session is in one of some states", GroupID: groupAnswer,
		Long: "Wait until a session is in one of the states, and print that state. It fails\n" +
			"if the session ends first, or the time runs out.",
		Example: "  agentlight wait api --state done idle awaiting_input --timeout 10m",
		Args:    cobra.MinimumNArgs(1), ValidArgsFunction: completeSession,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			w.name, w.states = args[0], append(w.states, args[1:]...)
			if len(w.states) == 0 {
				return usagef("name a state: %s", strings.Join(names, ", "))
			}
			for i, state := range w.states {
				w.states[i] = strings.ToLower(strings.TrimSpace(state))
				if !slices.Contains(names, w.states[i]) {
					return usagef("%q is not a state; use %s", state, strings.Join(names, ", "))
				}
			}
			limit := time.Duration(-1)
			if cmd.Flags().Changed("timeout") {
				limit, err = config.ParseDuration(timeout)
				if err != nil || limit < 0 {
					return usagef("--timeout %q: use a duration with its unit, such as 30s or 10m", timeout)
				}
			}
			state, err := w.run(cmd.Context(), statusd.Open(a.dirs), limit)
			if err == nil {
				cmd.Println(state)
			}
			return err
		},
	}
	cmd.Flags().StringSliceVar(&w.states, "state", nil, strings.Join(names, ", "))
	cmd.Flags().StringVar(&timeout, "timeout", "", "give up after this long, such as 30s or 10m (default: never)")
	cmd.Flags().BoolVar(&w.appear, "appear", false, "also wait for a session that is not in the list yet")
	_ = cmd.MarkFlagRequired("state")
	_ = cmd.RegisterFlagCompletionFunc("state", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

type waiter struct {
	name   string
	states []string
	appear bool

	id    string // the session, once it is found: another may take its name later
	state string // its last state
}

// run returns the state that was reached. A limit counts from the first look; a negative one is none.
func (w *waiter) run(ctx context.Context, store *statusd.Store, limit time.Duration) (string, error) {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	reached, late := errors.New("reached"), errors.New("late")
	err := store.Watch(ctx, func(update statusd.Update) {
		if ctx.Err() != nil {
			return
		}
		if err := w.see(update.Snapshot); err != nil {
			end(err)
		} else if slices.Contains(w.states, w.state) {
			end(reached)
		} else if update.First && limit >= 0 {
			time.AfterFunc(limit, func() { end(late) })
		}
	})
	switch cause := context.Cause(ctx); {
	case cause == nil:
		return "", err
	case errors.Is(cause, reached):
		return w.state, nil
	case errors.Is(cause, late) && w.id == "":
		return "", fmt.Errorf("timed out: no session called %q appeared in %s", w.name, limit)
	case errors.Is(cause, late):
		return "", fmt.Errorf("timed out: %s is still %s after %s", w.name, w.state, limit)
	default:
		return "", cause
	}
}

// see notes the session's state, and fails if waiting longer is of no use.
func (w *waiter) see(snapshot status.Snapshot) error {
	if w.id == "" {
		session, err := snapshot.Find(w.name)
		if err != nil && w.appear {
			return nil
		} else if err != nil {
			return err
		}
		w.id = session.ID
	}
	w.state = waitGone
	if i := slices.IndexFunc(snapshot.Sessions, func(s status.Session) bool { return s.ID == w.id }); i >= 0 {
		w.state = string(snapshot.Sessions[i].State)
	} else if !slices.Contains(w.states, waitGone) {
		return fmt.Errorf("%s ended before it was %s", w.name, strings.Join(w.states, " or "))
	}
	return nil
}
