//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"

	"agentlight/test/rig"
)

// onAction has the page's next answer or reply go nowhere, and come to what the expression gives.
func onAction(phone *rig.Phone, outcome string) {
	phone.Eval(`{
		const real = fetch
		window.fetch = (path, options) => {
			if (!/"verb":"(answer|prompt)"/.test(options.body)) return real(path, options)
			window.fetch = real
			return ` + outcome + `
		}
	}`)
}

func TestThePageTellsTheTruthOfAnOutcomeThatComesLateOrNever(t *testing.T) {
	t.Parallel()
	w, _ := pageWorld(t)
	phone, _, _ := pairedPhone(w)
	agent := w.StandIn("api")
	checkOwnAnswer := func() {
		t.Helper()
		agent.Send("Stop")
		awaitCardClosed(phone)
		if strings.Contains(phone.Text(), "Settled elsewhere") {
			t.Error("the page's own answer is said to have been given elsewhere")
		}
	}

	t.Log("the connection breaks, so the answer may be what ends the request")
	askToRun(agent, "make one")
	onAction(phone, `Promise.reject(new TypeError('Failed to fetch'))`)
	phone.Tap("Allow")
	phone.Await("Outcome unknown")
	checkOwnAnswer()

	t.Log("what is left of an answered dialog passes for a request for a moment")
	askToRun(agent, "make two")
	onAction(phone, `Response.json({})`)
	phone.Tap("Allow")
	phone.Await("Allowed")
	runHook(t, agent, "PermissionRequest", object{"tool_input": object{"command": "left over"}})
	phone.Await("Answer it in its terminal")
	checkOwnAnswer()

	t.Log("a reply is confirmed only after its agent has finished again, and has then asked")
	phone.Tap("Done")
	phone.Fill("Your reply", "go on")
	onAction(phone, `new Promise(done => { window.confirmReply = () => done(Response.json({})) })`)
	phone.Tap("Send")
	phone.Await("Sending…")
	finishSaying(t, agent, "That was quick.")
	phone.Await("That was quick.")
	w.Holds("it cannot be sent twice", rig.Hold, func() bool { return !phone.Offers("Send") })
	askToRun(agent, "make three")
	phone.Await("Needs permission")
	phone.Eval(`confirmReply()`)
	phone.Await("Sent")
	phone.Spot("Allow")

	t.Log("the reason for a lost connection goes when it is back")
	devices := w.ReadFile(w.Dirs.Devices())
	w.WriteFile(w.Dirs.Devices(), "{damaged")
	agent.Send("Stop")
	phone.Await("cannot be read")
	jumpRefused(t, w, "nothing was changed", "web", "revoke", "mistyped")
	if _, err := os.Stat(w.Dirs.Devices()); err != nil {
		t.Errorf("a mistyped id has unpaired every device: %v", err)
	}
	w.WriteFile(w.Dirs.Devices(), devices)
	phone.Until("the page is live", func() bool { return !strings.Contains(phone.Text(), "Not connected") })
	if strings.Contains(phone.Text(), "cannot be read") {
		t.Error("the page still says that the devices cannot be read")
	}
}
