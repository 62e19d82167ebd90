package statusd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentlight/hooks"
	"agentlight/internal/advice"
	"agentlight/internal/screenrules"
	"agentlight/internal/status"
	"agentlight/internal/terminal"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/cards"
	"agentlight/statusd/internal/focus"
	"agentlight/statusd/internal/gate"
	"agentlight/statusd/internal/keyboard"
	"agentlight/statusd/internal/resolve"
)

var errOtherPlan = errors.New("its screen does not show this plan with its dialog now, and a key could answer another; jump to it")

// closingPlan returns the plan that the row asks about, if its last turn ended in one. Such a dialog is no request of the hooks'.
func (c *core) closingPlan(row status.Session) (markdown string, known bool) {
	signals := agentlogs.For(row.Agent)
	if !signals.EndsTurnsInPlans() || !c.store.Settings().SideSignals {
		return "", false
	}
	record, _ := hooks.NewStore(c.store.dirs).Read(row.ID) // without one, no log is known
	plan, err := signals.ClosingPlan(record)
	// The log may be a turn ahead of the row, and the row's episode must never name the next plan.
	return plan.Markdown, err == nil && resolve.ClosingEpisode(plan.At) == row.Episode
}

// presentPlan offers the keys of the pane's dialog only if that pane shows this very plan.
func (c *core) presentPlan(ctx context.Context, caller gate.Caller, row status.Session, markdown string, keysRefusal error) presented {
	kept := strings.ToValidUTF8(markdown[:min(len(markdown), hooks.MaxInput)], "")
	p := presented{Card: cards.Said(status.FormPlan, kept, len(markdown) <= hooks.MaxInput, status.FromSide)}
	if keysRefusal != nil {
		return p.orWhyNot(keysRefusal)
	}
	view, err := c.viewPane(ctx, row)
	if err != nil {
		return p.orWhyNot(whyUnreadable(err))
	}
	dialog, _ := view.dialog()
	if !keyboard.ShowsPlan(dialog, markdown) {
		return p.orWhyNot(errOtherPlan)
	}
	err = c.offerKeys(&p, caller, view, dialog)
	return p.orWhyNot(err)
}

// whyPlanUnknown is for a plan's dialog on the screen, whose text nothing else has told.
func (c *core) whyPlanUnknown(row status.Session) error {
	if agentlogs.For(row.Agent).EndsTurnsInPlans() && !c.store.Settings().SideSignals {
		return advice.With(errors.New("side_signals is off, so its plan is not read from its log"), "turn that on, or jump to it")
	}
	return errors.New("the whole text of its plan is not known, and nothing is answered unread; jump to it")
}

// takesFeedback reports whether a no to the dialog can bring a message. That is typed as the next prompt, once the dialog has closed.
func (c *core) takesFeedback(caller gate.Caller, view paneView, dialog screenrules.Dialog) bool {
	on := c.switches()
	on.Control = true // as for the answers themselves
	return dialog.OfPlan && dialog.Keys[status.Deny] != "" && view.rules.KnowsInput() && gate.Check(caller, gate.Prompt, on) == nil
}

// parseFeedback refuses, before any key is pressed, a message that the input line would not pass on to the model.
func parseFeedback(message string) (terminal.Pasteable, error) {
	feedback, err := terminal.ParsePaste(message)
	if start := strings.TrimSpace(feedback.String()); strings.HasPrefix(start, "/") || strings.HasPrefix(start, "!") {
		err = errors.New("the message starts with / or !, which the agent would run as a command; start it with a word")
	}
	return feedback, err
}

// typeFeedback follows a no. The row may still show the request that was just answered, but no other may open.
func (c *core) typeFeedback(ctx context.Context, row status.Session, view paneView, feedback terminal.Pasteable) error {
	noOtherDialog := func(answered status.Session, fresh status.Snapshot) error {
		fresh.Sessions = slices.DeleteFunc(slices.Clone(fresh.Sessions), func(s status.Session) bool {
			return s.ID == answered.ID && s.Episode == answered.Episode
		})
		return focus.NoDialog(answered, fresh)
	}
	if err := keyboard.Prompt(ctx, view.pane, view.rules, feedback, func() error { return c.stillThere(row, noOtherDialog) }); err != nil {
		// Unconfirmed, so that no surface says that nothing was sent.
		return status.Unconfirmed(fmt.Errorf("the plan was sent back, but as for the message, %s", err.Error()))
	}
	return nil
}
