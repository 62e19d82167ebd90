package statusd

import (
	"context"
	"errors"
	"sync"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/paths"
	"agentlight/internal/retry"
	"agentlight/internal/status"
	"agentlight/statusd/internal/callers"
	"agentlight/statusd/internal/gate"
	"agentlight/statusd/internal/web"
)

// This file keeps the page in step with the settings, and pairs browsers with it.

// pageKeeper holds the page's server. Its zero value serves nothing, as in a command or a link that stands in.
type pageKeeper struct {
	mu     sync.Mutex
	report retry.Report // nil unless a daemon runs servePage
	server *web.Server
	port   int
}

var (
	errPageNeedsDaemon = errors.New("the page is served only while agentlight runs; start `agentlight` or `agentlight daemon`")
	errPageOff         = errors.New("the page is off; turn it on with `agentlight web on`")
)

// servePage serves the page while web.enabled is on, and tries a port that is taken again.
func servePage(_ context.Context, d *Daemon, updates <-chan Update) {
	keeper := &d.core.page
	keeper.handOver(d.reporter(status.PageSource))
	defer keeper.handOver(nil)
	var (
		settings config.Settings
		backoff  retry.Backoff
		again    <-chan time.Time
	)
	for {
		select {
		case <-again:
		case u, open := <-updates:
			if !open {
				return
			} else if u.Settings == settings {
				continue
			}
			settings = u.Settings
		}
		again = nil
		if pause := backoff.Try(func() error { _, err := d.core.syncPage(); return err }); pause > 0 {
			again = time.After(pause)
		}
	}
}

func (k *pageKeeper) handOver(report retry.Report) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.close()
	k.report = report
}

func (k *pageKeeper) close() {
	if k.server != nil {
		k.server.Close()
		k.server = nil
	}
}

// syncPage obeys the settings as they are now. It returns no server while the page is off.
func (c *core) syncPage() (*web.Server, error) {
	k := &c.page
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.report == nil {
		return nil, errPageNeedsDaemon
	}
	settings := c.store.Settings()
	if !settings.Web.Enabled || settings.Web.Port != k.port {
		k.close()
	}
	if k.server != nil {
		k.server.Apply(settings)
	} else if settings.Web.Enabled {
		listener, err := web.Listen(settings.Web)
		if err != nil {
			k.report(err)
			return nil, err
		}
		k.server, k.port = web.Serve(listener, settings, web.OpenDevices(c.store.dirs), c.as(gate.Browser)), settings.Web.Port
	}
	k.report(nil)
	c.board.cardsChanged() // an open page draws by the settings too
	return k.server, nil
}

// applyPage lets `web on` and `web off` say what came of them. With no daemon it can only try the port.
func (c *core) applyPage(context.Context, callers.Identity, status.Action) error {
	_, err := c.syncPage()
	if settings := c.store.Settings().Web; errors.Is(err, errPageNeedsDaemon) && settings.Enabled {
		listener, err := web.Listen(settings)
		if err == nil {
			return listener.Close()
		} else if !c.store.Running() { // a daemon that is just starting takes the port before it takes calls
			return err
		}
		return nil
	} else if errors.Is(err, errPageNeedsDaemon) {
		return nil
	}
	return err
}

// expectCode takes a code only while the port is ours, so that no link leads a browser to another program.
func (c *core) expectCode(_ context.Context, who callers.Identity, a status.Action) error {
	// The desk's code goes to a browser. The others are shown to the caller.
	if a.Verb != status.DoPairDesk && who.Role == gate.Script && (a.Unattended || who.NoTerminal) {
		if err := gate.Check(who.Caller, gate.PairUnattended, c.switches()); err != nil {
			return err
		}
	}
	if !c.store.Settings().Web.Enabled {
		return errPageOff
	}
	server, err := c.syncPage()
	if err != nil {
		return err
	} else if server == nil {
		return errPageOff
	}
	return server.Expect(a.Text, a.Verb)
}

func (c *core) revoke(_ context.Context, _ callers.Identity, a status.Action) error {
	if err := web.OpenDevices(c.store.dirs).Revoke(a.Text); err != nil {
		return err
	}
	c.page.mu.Lock()
	defer c.page.mu.Unlock()
	if c.page.server != nil {
		c.page.server.HangUp(a.Text)
	}
	return nil
}

// Device is a paired browser.
type Device = web.Device

// Devices lists the paired browsers.
func Devices(dirs paths.Dirs) ([]Device, error) { return web.OpenDevices(dirs).List() }

// Pairing is a code that works once, and the link that holds it.
type Pairing struct{ Code, Link string }

// QR returns the modules of the link's QR code, true where they are dark.
func (p Pairing) QR() ([][]bool, error) { return web.QR(p.Link) }

// NewPairing has the daemon expect a new code. The action's verb says what for, and its session which card the link opens.
func NewPairing(ctx context.Context, store *Store, service Service, a status.Action) (Pairing, error) {
	code := web.NewCode()
	if err := service.Do(ctx, a.WithText(code)); err != nil {
		return Pairing{}, err
	}
	return Pairing{code, web.Link(store.Settings().Web, a.Verb, code, a.Session)}, nil
}
