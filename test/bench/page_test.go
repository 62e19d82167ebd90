//go:build bench

package bench

import (
	"fmt"
	"testing"
	"time"

	"agentlight/test/rig"
)

// untilDrawn resolves to the browser's clock at the frame in which the card first holds a text.
const untilDrawn = `window.drawn = new Promise(resolve => new MutationObserver((_, watcher) => {
	if (!document.querySelector('#card-body').textContent.includes(%q)) return
	watcher.disconnect()
	requestAnimationFrame(() => resolve(Date.now()))
}).observe(document.querySelector('#card-body'), {childList: true})); true`

// The aim is under 50 ms, from the start of the hook to the frame with the request's card, through nginx and TLS.
func BenchmarkRequestToPage(b *testing.B) {
	w := rig.New(b)
	w.Set("control.enabled", "true")
	w.Proxy("")
	daemon := w.Daemon()
	w.Run("agentlight", "web", "on")
	phone, session := w.Browser().PairedPhone(), w.StandIn("api")
	awaitQuiet(b, w, daemon.PID)
	var delays []time.Duration
	for b.Loop() {
		for i := range sized(100, 10) {
			session.Send("UserPromptSubmit")
			phone.Await("1 working")
			time.Sleep(100 * time.Millisecond) // requests do not come in bursts
			command := fmt.Sprint("make target-", i)
			phone.Eval(fmt.Sprintf(untilDrawn, command))
			hook, began := session.Hook("PermissionRequest", map[string]any{"tool_input": map[string]any{"command": command}}), time.Now()
			timeRun(b, hook)
			delays = append(delays, time.UnixMilli(phone.Eval("drawn").Int()).Sub(began))
		}
	}
	reportTime(b, quantile(delays, 0.5), "p50")
	reportTime(b, quantile(delays, 0.99), "p99")
}
