package statusd

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/screenrules"
	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/cards"
	"agentlight/statusd/internal/gate"
	"agentlight/statusd/internal/keyboard"
	"agentlight/statusd/internal/remote"
	"agentlight/statusd/internal/requests"
	"agentlight/statusd/internal/resolve"
)

// presented is a card, with what an answer to it needs.
type presented struct {
	status.Card
	held bool // it shows a request of the desk's
	// For the route by keys: the pane, and the dialog as it was read.
	view   paneView
	dialog screenrules.Dialog
	// For a remote row: its link, and the host's names for the card.
	far       *remote.Session
	farAnswer status.Action
}

// present makes the card that a caller gets for a row. Showing and answering both
// go through it, so an answer is judged by the very card that its caller would see now.
func (c *core) present(ctx context.Context, caller gate.Caller, row status.Session, scope status.Scope, maxAge time.Duration) (p presented) {
	settings := c.store.Settings()
	switch {
	case !settings.Details.Enabled:
		p.NoRoute = "details.enabled is off, and nothing is answered unread"
	case row.Host != "":
		p = c.presentFar(ctx, caller, row, scope)
	case scope == status.PaneOnly:
		p = c.presentPane(ctx, row, wholePane)
	case row.State == status.AwaitingInput:
		p = c.presentRequest(ctx, caller, row, maxAge)
	default:
		p = c.presentAtRest(ctx, row, scope)
	}
	p.Session, p.RowEpisode = row.ID, row.Episode
	if p.far == nil && !p.held || p.Episode == status.RequestOf(row.Episode) {
		p.Episode, p.Kind, p.Tool = row.Episode, row.Kind, row.Tool
	}
	if settings.Details.Enabled && row.Host == "" {
		p.Title = c.titleOf(row, settings.SideSignals)
	}
	if row.State == status.AwaitingInput && scope != status.PaneOnly {
		p.Digest = digestOf(p.Card)
		c.steady.saw(caller.Role, p.Card)
	}
	return p
}

// presentAtRest is for a row that asks nothing.
func (c *core) presentAtRest(ctx context.Context, row status.Session, scope status.Scope) (p presented) {
	if reply, known := c.lastReply(row); known {
		p.Card = reply
	} else if scope == status.AskedOrPane {
		p = c.presentPane(ctx, row, endOfPane)
		p.NoRoute, p.Lack = "", "" // there is nothing to answer
	}
	if scope == status.ToAnswer && row.Light != status.Working && !c.desk.TakesPrompt(row.ID, row.Agent) {
		if _, err := paneOf(ctx, row); errors.Is(err, ErrNoChannel) {
			p.Lack = status.LackTerminal
		}
	}
	return p
}

// lastReply comes from the hook that told of the turn's end, or else from the agent's log.
func (c *core) lastReply(row status.Session) (card status.Card, known bool) {
	if row.Light == status.Working {
		return card, false
	} else if card, known = c.desk.LastReply(row.ID); known || !resolve.IsFinish(row) || !c.store.Settings().SideSignals {
		return card, known
	}
	record, _ := hooks.NewStore(c.store.dirs).Read(row.ID) // without one, no log is known
	said := agentlogs.LastReply(record)
	return cards.Said(status.FormReply, said, true, status.FromSide), said != ""
}

func (c *core) titleOf(row status.Session, readsFiles bool) string {
	if signals := agentlogs.For(row.Agent); signals.HasTitle() && readsFiles {
		if record, err := hooks.NewStore(c.store.dirs).Read(row.ID); err == nil && record.Home != "" {
			return text.Clean(signals.Title(record), 200)
		}
	}
	return c.desk.Title(row.ID)
}

// digestOf covers all that a person would judge, and leaves out what may change while they read.
func digestOf(card status.Card) string {
	card.Title, card.Line, card.Others, card.NoRoute, card.Lack = "", "", 0, "", ""
	card.Lines = nil              // Text has them
	data, _ := json.Marshal(card) // it holds only plain values
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

func (c *core) presentPane(ctx context.Context, row status.Session, excerpt func(string) string) (p presented) {
	view, err := c.viewPane(ctx, row)
	if err != nil {
		return p.orWhyNot(whyUnreadable(err))
	}
	return presentScreen(excerpt(view.screen.Text), view, row)
}

func presentScreen(shown string, view paneView, row status.Session) presented {
	card := cards.Screen(shown)
	card.Line = view.evidence(row)
	return presented{Card: card}
}

var errNoKey = errors.New("its dialog has no key now that means just yes or no; jump to it")

// presentRequest prefers a route by id. Failing that, the card follows the
// agent's live dialog, since that is what a key would answer.
func (c *core) presentRequest(ctx context.Context, caller gate.Caller, row status.Session, maxAge time.Duration) presented {
	// A script learns what it could answer also while control.enabled is off.
	on := c.switches()
	on.Control = true
	mayUseID, keysRefusal := gate.Check(caller, gate.AnswerByID, on) == nil, gate.Check(caller, gate.AnswerByKeys, on)

	open := c.desk.Unanswered(row.ID, maxAge)
	at := slices.IndexFunc(open, func(r requests.Request) bool { return r.Episode == status.RequestOf(row.Episode) })
	var newest presented
	if at >= 0 {
		newest = presentHeld(open, at, mayUseID)
	} else if plan, known := c.closingPlan(row); known {
		return c.presentPlan(ctx, caller, row, plan, keysRefusal)
	}
	if newest.Route != "" || newest.held && keysRefusal != nil {
		return newest.orWhyNot(keysRefusal)
	}

	view, err := c.viewPane(ctx, row)
	if err != nil {
		return newest.orWhyNot(whyUnreadable(err))
	}
	dialog, shows := view.dialog()
	// The panel can answer a dialog as the screen has it, where the hooks' text does not serve.
	standsAlone := caller.Role == gate.Panel && dialog.Whole && len(dialog.Keys) > 0 &&
		!slices.ContainsFunc(open, func(r requests.Request) bool { return text.HasMarks(r.Text) }) // a screen hides such characters, or obeys them
	var p presented
	switch shown := requestShownBy(dialog, open); {
	case shown >= 0 && (open[shown].Whole || !standsAlone):
		p = presentHeld(open, shown, mayUseID)
	case newest.held && shows && len(dialog.Keys) == 0:
		return newest.orWhyNot(errNoKey)
	case newest.held && !standsAlone:
		return newest.orWhyNot(errors.New("its screen does not show this request's dialog now, and a key could answer another; jump to it"))
	case dialog.OfPlan:
		return presentScreen(endOfPane(view.screen.Text), view, row).orWhyNot(c.whyPlanUnknown(row))
	case shows:
		// Only the panel draws a screen faithfully enough for it to count as whole.
		p = presentScreen(dialog.Text, view, row)
		p.Whole, p.Others = standsAlone, max(len(open)-1, 0)
	default:
		return presentScreen(endOfPane(view.screen.Text), view, row).orWhyNot(errors.New("no screen rule knows the keys of this dialog; jump to it"))
	}
	if p.Route == "" && keysRefusal == nil {
		keysRefusal = c.offerKeys(&p, caller, view, dialog)
	}
	return p.orWhyNot(keysRefusal)
}

func presentHeld(open []requests.Request, at int, mayUseID bool) presented {
	p := presented{Card: open[at].Card, held: open[at].Source != "" || open[at].Route != "" && mayUseID}
	p.Others = len(open) - 1
	if !mayUseID {
		p.Route, p.Answers, p.Grants, p.TakesChoices, p.TakesMessage = "", nil, nil, false, false
	}
	return p
}

// requestShownBy returns the index of the open request that the dialog is for, or -1.
func requestShownBy(dialog screenrules.Dialog, open []requests.Request) int {
	for i, r := range slices.Backward(open) {
		var others []string
		twinned := false // another may be a plan too, and two plans often start alike
		for j, other := range open {
			if j != i && other.Text != r.Text {
				others = append(others, other.Lead)
				twinned = twinned || other.Form == "" || other.Form == status.FormPlan
			}
		}
		if r.Kind == dialog.Kind && !twinned && keyboard.ShowsPlan(dialog, r.Plan) {
			return i
		}
		// The same command may be open twice, in two folders, and a dialog need not show which.
		if r.Kind == dialog.Kind && !slices.Contains(others, r.Lead) && keyboard.Shows(dialog, r.Lead, others) {
			return i
		}
	}
	return -1
}

// offerKeys gives the card the answers for which the dialog has a key now, or says why there are none.
func (c *core) offerKeys(p *presented, caller gate.Caller, view paneView, dialog screenrules.Dialog) error {
	if err := view.pane.Typable(); err != nil {
		return whyUnreadable(err)
	}
	if !p.held && p.Others > 0 && caller.Role == gate.Script { // it sends no digest, and an episode cannot say which it read
		return errors.New("it has several requests open, and a key could answer any of them; jump to it")
	}
	if p.held && caller.Role == gate.Panel {
		p.Dialog = cards.Screen(dialog.Text).Text
	}
	for answer := range dialog.Keys {
		fits := slices.Contains(requests.AnswersTo(p.Kind, p.Card), answer)
		if p.held && fits || !p.held && (p.Whole || answer == status.Deny) {
			p.Answers = append(p.Answers, answer)
		}
	}
	if len(p.Answers) == 0 {
		return errNoKey
	}
	slices.Sort(p.Answers)
	p.Route, p.view, p.dialog = status.ByKeys, view, dialog
	p.TakesMessage = c.takesFeedback(caller, view, dialog)
	return nil
}

// orWhyNot notes why a card has no route.
func (p presented) orWhyNot(reason error) presented {
	if p.Route == "" && reason != nil {
		p.NoRoute = text.Clean(strings.ReplaceAll(reason.Error(), "\n", ". "), 400)
		if _, refused := errors.AsType[gate.Refusal](reason); refused {
			p.Lack = status.LackAnswersOff
		} else if p.Lack = status.LackDialog; errors.Is(reason, ErrNoChannel) {
			p.Lack = status.LackTerminal
		}
	}
	return p
}
