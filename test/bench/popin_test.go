//go:build bench

package bench

import (
	"io"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"agentlight/test/rig"
)

// BenchmarkHookToPill runs from the start of a real hook until the X server maps
// the pop-in's window, which has its picture by then. Every round starts hidden.
func BenchmarkHookToPill(b *testing.B) {
	for name, project := range map[string]string{"latin": "api", "cjk": "検索"} {
		b.Run(name, func(b *testing.B) {
			w := rig.New(b)
			w.Run("agentlight", "install", "claude") // or a pill would offer that
			w.X11()
			w.Set("notify.enabled", "false")
			tray := w.Start("agentlight", "tray")
			w.Tray()
			mapped := popInMaps(b, w.Getenv("DISPLAY"))
			var took []time.Duration
			for range sized(20, 5) { // b.N would stop at three, as each round waits for the pill to leave
				session := w.StandIn(project)
				hook := session.Hook("UserPromptSubmit", nil)
				start := time.Now()
				if err := hook.Run(); err != nil {
					b.Fatal(err)
				}
				select {
				case at := <-mapped:
					took = append(took, at.Sub(start))
				case <-time.After(rig.Patience):
					b.Fatal("no pop-in came")
				}
				session.Kill()
				w.Until("the pop-in has left", func() bool { return len(rig.Family(tray.PID)) == 1 })
			}
			reportTime(b, quantile(took, 0.5), "p50")
			reportTime(b, quantile(took, 1), "worst")
		})
	}
}

// popInMaps reports the time at which each window that bypasses the window manager appears.
func popInMaps(b *testing.B, display string) <-chan time.Time {
	xgb.Logger.SetOutput(io.Discard)
	conn, err := xgb.NewConnDisplay(display)
	if err == nil {
		root := xproto.Setup(conn).DefaultScreen(conn).Root
		err = xproto.ChangeWindowAttributesChecked(conn, root, xproto.CwEventMask, []uint32{xproto.EventMaskSubstructureNotify}).Check()
	}
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(conn.Close)
	mapped := make(chan time.Time, 16)
	go func() {
		for event, _ := conn.WaitForEvent(); event != nil; event, _ = conn.WaitForEvent() {
			if e, ok := event.(xproto.MapNotifyEvent); ok && e.OverrideRedirect {
				mapped <- time.Now()
			}
		}
	}()
	return mapped
}
