package tray

import (
	"strings"

	"agentlight/hookinstaller/setup"
	"agentlight/internal/desktop/login"
	"agentlight/internal/desktop/notify"
	"agentlight/internal/watch"
)

// This file makes the offers of `agentlight setup` in the menu, for a first start that has no terminal.

// openOffers returns the subject of each offer that is open.
func (t *tray) openOffers() map[setup.Offer]string {
	offers, machine := map[setup.Offer]string{}, setup.New(t.dirs)
	for _, offer := range setup.Offers {
		if subject, open := machine.Open(offer); open {
			offers[offer] = subject
		}
	}
	if _, owed := machine.LoginStep(); owed { // no entry would be read, so a click shows the line to add
		offers[setup.Login] = ""
	}
	return offers
}

// offerHistory holds each offer that has been in the menu, and whether the user has taken it.
type offerHistory map[setup.Offer]bool

// withoutTaken keeps an offer from coming back when the user turns off what they once turned on.
func (taken offerHistory) withoutTaken(open map[setup.Offer]string) map[setup.Offer]string {
	for offer := range taken {
		if _, still := open[offer]; !still {
			taken[offer] = true
		}
	}
	for offer := range open {
		if taken[offer] {
			delete(open, offer)
		} else {
			taken[offer] = false
		}
	}
	return open
}

func (v view) offersMenu() entry {
	menu := entry{Label: v.words.Say("menu.setup"), Hidden: len(v.offers) == 0}
	for _, offer := range setup.Offers {
		subject, open := v.offers[offer]
		label := v.words.Say("menu.setup."+string(offer), "subject", subject)
		menu.Entries = append(menu.Entries, entry{Label: label, Hidden: !open, Click: func() { v.do.accept(offer) }})
		if !offer.Usual() {
			menu.Entries = append(menu.Entries, entry{Label: offer.Cost(v.words), Hidden: !open, Disabled: true})
		}
	}
	menu.Entries = append(menu.Entries, separator, entry{Label: v.words.Say("menu.setup.decline"), Click: v.do.declineOffers})
	return menu
}

func (t *tray) accept(offer setup.Offer) {
	defer watch.Wake(t.recheck)
	machine := setup.New(t.dirs)
	switch _, byHand := login.FindWindowManager(); {
	case offer == setup.Hooks:
		t.installFound()
	case offer == setup.GNOME:
		t.installExtension()
	case offer == setup.Login && byHand:
		t.tellStep(machine.LoginStep())
	default:
		notes, err := machine.Accept(t.ctx, offer)
		t.check(err)
		t.tellStep(setup.Step{What: strings.Join(notes, " ")}, len(notes) > 0)
		if offer == setup.Hotkey {
			t.tellStep(machine.HotkeyStep())
		}
	}
}

func (t *tray) tellStep(step setup.Step, owed bool) {
	if owed {
		t.notice(notify.Notification{Key: "step", Title: t.words.Say("menu.setup"), Body: strings.TrimSpace(step.What + " " + step.Line), Sticky: true})
	}
}

func (t *tray) declineOffers() {
	t.check(setup.New(t.dirs).Finish())
	watch.Wake(t.recheck)
}
