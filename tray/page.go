package tray

import (
	"fmt"
	"slices"

	"github.com/pkg/browser"

	"agentlight/internal/config"
	"agentlight/internal/status"
	"agentlight/statusd"
)

// servesPage reports whether the page is on, and has its port.
func servesPage(u statusd.Update) bool {
	return u.Settings.Web.Enabled && !slices.ContainsFunc(u.Problems, func(p status.Problem) bool { return p.Source == status.PageSource && p.Host == "" })
}

func (v view) pageMenu() entry {
	return entry{Label: v.words.Say("menu.page"), Entries: []entry{
		v.toggle("menu.page.on", config.WebKey, v.Settings.Web.Enabled),
		{Label: v.words.Say("menu.page.open"), Click: v.do.openPage, Disabled: !servesPage(v.Update)},
		{Label: v.words.Say("menu.page.pair"), Click: v.do.pairPhone, Disabled: !servesPage(v.Update)},
	}}
}

func (t *tray) openPage()                 { go t.browse(status.Action{Verb: status.DoPairDesk}) }
func (t *tray) openCard(s status.Session) { t.browse(s.Action(status.DoPairDesk)) }

// pairPhone has the desk's browser show the QR code, where the link can be copied and no pill can take its place.
func (t *tray) pairPhone() { go t.browse(status.Action{Verb: status.DoInvite}) }

// browse opens the page with a new code, and may not return before the browser ends.
func (t *tray) browse(a status.Action) {
	pairing, err := statusd.NewPairing(t.ctx, t.store, t.service, a)
	if err == nil {
		if err = browser.OpenURL(pairing.Link); err != nil {
			err = fmt.Errorf("no browser opened the page: %w", err)
		}
	}
	t.check(err)
}
