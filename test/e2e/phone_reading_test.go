//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"agentlight/test/rig"
)

// buttonsWaitAfter reports whether Allow goes off at some time after the act, however briefly.
func buttonsWaitAfter(phone *rig.Phone, act func()) bool {
	phone.Spot("Allow")
	phone.Eval(`window.waited = false
		new MutationObserver(() => waited ||= document.querySelector('.yes[data-answer]').disabled).observe(buttons, {subtree: true, attributes: true})`)
	act()
	return phone.Eval(`new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(waited))))`).Bool()
}

func TestAClumsyFingerApprovesNothingUnread(t *testing.T) {
	t.Parallel()
	w, _ := pageWorld(t)
	phone, _, _ := pairedPhone(w)
	agent := w.StandIn("api")

	t.Log("a finger that came down on the last card does not approve the next as it lifts")
	askToRun(agent, "make one")
	phone.Await("make one")
	phone.Do("Input.dispatchTouchEvent", object{"type": "touchStart", "touchPoints": []any{phone.Spot("Allow").Value()}})
	hook := askToRun(agent, "make two")
	phone.Await("make two")
	if !buttonsWaitAfter(phone, func() { phone.Do("Input.dispatchTouchEvent", object{"type": "touchEnd", "touchPoints": []any{}}) }) || !hook.Running() {
		t.Errorf("Allow was on as the finger lifted, and the agent was told %q", hook.Output())
	}

	t.Log("a keyboard that closes brings Allow to where the keys were")
	long := strings.Repeat("true\n", 35)
	askToRun(agent, long+"make three")
	phone.Await("make three")
	phone.Spot("Deny")
	phone.Do("Input.dispatchTouchEvent", object{"type": "touchStart", "touchPoints": []object{{"x": 60, "y": 560}}})
	for y := 540; y >= 100; y -= 20 {
		phone.Do("Input.dispatchTouchEvent", object{"type": "touchMove", "touchPoints": []object{{"x": 60, "y": y}}})
	}
	phone.Do("Input.dispatchTouchEvent", object{"type": "touchEnd", "touchPoints": []any{}})
	phone.Spot("Allow") // a swipe reads too
	phone.Resize(360, 460)
	phone.Until("the keyboard is up", func() bool { return phone.Eval("innerHeight").Int() == 460 })
	if !buttonsWaitAfter(phone, func() { phone.Resize(360, 740) }) {
		t.Error("Allow moved and stayed on")
	}

	t.Log("a zoom that cuts off the ends of the lines is no reading")
	phone.Do("Emulation.setPageScaleFactor", object{"pageScaleFactor": 2})
	askToRun(agent, "ls"+strings.Repeat(" ", 24)+"; make four")
	phone.Await("make four")
	phone.Until("the card stands still", func() bool { return phone.Offers("Deny") })
	phone.Screenshot("zoomed")
	if phone.Offers("Allow") || !strings.Contains(phone.Text(), "Zoom out") {
		t.Errorf("with half of the line in view the page shows\n%s", phone.Text())
	}
	phone.Do("Emulation.setPageScaleFactor", object{"pageScaleFactor": 1})
	phone.Spot("Allow")

	t.Log("what has the focus is not under a bar")
	var questions []object
	for _, name := range []string{"one", "two", "three", "four"} {
		questions = append(questions, object{"question": "Which " + name + "?", "multiSelect": true, "options": []object{{"label": "A"}, {"label": "B"}, {"label": "C"}}})
	}
	agent.Ask("AskUserQuestion", object{"questions": questions})
	phone.Await("Which four?")
	phone.Eval(`document.querySelector('fieldset input').focus()`)
	for range 19 {
		phone.Press("Tab")
		if !phone.Eval(`(e => (box => e === document.elementFromPoint(box.x + 11, box.y + box.height / 2))(e.getBoundingClientRect()))(document.activeElement)`).Bool() {
			t.Errorf("a bar covers %s", phone.Eval("document.activeElement.outerHTML"))
		}
	}
}

func TestKeysReadACardOnlyByShowingEachLine(t *testing.T) {
	t.Parallel()
	w, _ := pageWorld(t)
	desk, _, _ := pairedPhone(w)
	desk.Resize(1200, 800)
	askToRun(w.StandIn("api"), strings.Repeat("true\n", 80))
	desk.Spot("Deny")

	desk.Until("End has gone to the end", func() bool {
		desk.Press("End")
		return desk.Eval(`scrollY + innerHeight + 1 >= document.documentElement.scrollHeight`).Bool()
	})
	w.Holds("lines that flew past are not read", rig.Hold, func() bool { return !desk.Offers("Allow") })

	// restingAt returns how far the page is scrolled, once that has not changed for twenty frames.
	restingAt := func() float64 {
		return desk.Eval(`(async () => {
			for (let still = 0, last; still < 20; last = scrollY, await new Promise(requestAnimationFrame)) still = last === scrollY ? still + 1 : 0
			return scrollY
		})()`).Float()
	}
	var room, step float64
	desk.Until("Page Down has scrolled from the start", func() bool { // Chromium drops a key's scroll that meets a script's
		if desk.Eval(`scrollTo(0, 0)`); restingAt() != 0 {
			return false
		}
		room = desk.Eval(`document.querySelector('#more').getBoundingClientRect().top - document.querySelector('#top').offsetHeight`).Float()
		desk.Press("PageDown")
		step = restingAt()
		return step > 0
	})
	if step > room {
		t.Errorf("a page down goes %v pixels, and only %v are free of the bars", step, room)
	}
	desk.Fill("A reason", "typed in the foot")
	desk.Press("Tab")
	if now := desk.Eval("scrollY").Float(); now != step {
		t.Errorf("the focus in the foot has scrolled the page from %v to %v", step, now)
	}
	readToTheEnd(desk, "Allow")
}

func TestACardArrivesOverASlowLink(t *testing.T) {
	t.Parallel()
	w, _ := pageWorld(t)
	phone, _, _ := pairedPhone(w)
	phone.Do("Network.enable", object{})
	// This is longer than the pause after which a card that has not come is asked for again.
	phone.Do("Network.emulateNetworkConditions", object{"offline": false, "latency": 3500, "downloadThroughput": -1, "uploadThroughput": -1})
	askToRun(w.StandIn("api"), "make it")
	phone.Spot("Allow")
}
