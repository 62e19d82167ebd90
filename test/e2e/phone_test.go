//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"agentlight/internal/status"
	"agentlight/test/rig"
	"agentlight/test/rig/model"
)

// pairedPhone turns the page on behind a proxy, and pairs a phone. A daemon must have been started.
func pairedPhone(w *rig.World) (*rig.Phone, *rig.Browser, rig.Proxy) {
	// tailscale serve passes the name on too.
	proxy, browser := w.Proxy("proxy_set_header Host $http_host;"), w.Browser()
	w.Run("agentlight", "web", "on")
	return browser.PairedPhone(), browser, proxy
}

func awaitCardClosed(phone *rig.Phone) {
	phone.Until("the card has closed", func() bool { return phone.Eval(`document.querySelector('#card').hidden`).Bool() })
}

// readToTheEnd pages through a long card.
func readToTheEnd(phone *rig.Phone, yes string) {
	phone.Until("the card has been read", func() bool {
		// The button goes a moment after the last page, and a finger on its way would land on what lies below.
		phone.Eval(`more.checkVisibility() && more.click()`)
		return phone.Offers(yes)
	})
}

func checkNothingOverflows(t *testing.T, phone *rig.Phone) {
	t.Helper()
	if !phone.Eval(`document.documentElement.scrollWidth === 360 && [...document.querySelectorAll('.line')].every(l => l.scrollWidth <= l.clientWidth)`).Bool() {
		t.Error("the page is wider than the phone")
	}
}

// phoneErrand is a real agent that is answered only from a phone.
type phoneErrand struct {
	t           *testing.T
	here, there *rig.World // the same, unless the agent is on an ssh host
	name        string
	agent       *rig.Agent
	phone       *rig.Phone
}

func (e phoneErrand) finish() {
	awaitCardClosed(e.phone)
	if strings.Contains(e.phone.Text(), "Settled elsewhere") {
		e.t.Error("the page's own answer is said to have been given elsewhere")
	}
	e.here.Reaches("api", status.Done)
	e.agent.AwaitPrompt()
}

func (e phoneErrand) allowsALongEdit() {
	prompt, content := longEdit(e.there, e.name)
	e.agent.Prompt(prompt)
	e.phone.Await("Creates", "notes.txt", "MARKER line 40")
	e.phone.Spot("Deny")
	e.phone.Screenshot("edit")
	if e.phone.Offers("Allow") || !strings.HasPrefix(e.phone.Eval("document.title").Str, "(1)") {
		e.t.Errorf("Allow is offered unread, or the title %s has no count", e.phone.Eval("document.title"))
	}
	signalsFindNoMarker(e.t, e.here)
	e.phone.Tap("Read on")
	readToTheEnd(e.phone, "Allow")
	e.phone.Screenshot("edit read")
	e.phone.Tap("Allow")
	e.phone.Await("Allowed")
	e.finish()
	if got := e.there.ReadFile("api/notes.txt"); got != content {
		e.t.Fatalf("the edit wrote %q", got)
	}
}

func (e phoneErrand) deniesWithAReason() {
	e.agent.Prompt("RUN touch denied")
	e.phone.Await("touch denied")
	e.phone.Fill("A reason, if you deny", "use the staging one")
	e.phone.Spot("Deny")
	e.phone.Screenshot("reason")
	e.phone.Tap("Deny")
	e.phone.Await("Denied")
	awaitHeard(e.there, "use the staging one")
	e.finish()
	if made(e.there, "denied") {
		e.t.Fatal("the denied command ran")
	}
}

func (e phoneErrand) replies() {
	e.agent.Prompt(model.Saying("It is **built**.\n\nShall I paint it?"))
	e.phone.Await("It is built.")
	e.here.Reaches("api", status.Done)
	e.agent.AwaitPrompt()
	e.phone.Screenshot("list")
	e.phone.Tap("It is built.")
	e.phone.Await("Shall I paint it?")
	e.here.Until("the finish counts as seen", func() bool { return e.here.Row("api").Light == status.Off })
	e.phone.Fill("Your reply", "yes, in blue")
	e.phone.Screenshot("reply")
	if !strings.Contains(e.phone.Text(), "Shall I paint it?") {
		e.t.Error("the last message left once it was seen")
	} else if strings.Contains(e.phone.Text(), "in its terminal") {
		e.t.Error("the page says that no reply can reach the agent")
	}
	e.phone.Tap("Send")
	e.phone.Await("Sent")
	awaitHeard(e.there, "yes, in blue")
	e.finish()
}

func (e phoneErrand) answersInFreeText() {
	e.agent.Prompt(twoQuestions(e.name))
	e.phone.Fill("Something else: Which database?", "DuckDB, if it is quick")
	e.phone.Screenshot("questions")
	e.here.Holds("half an answer cannot be sent", rig.Hold, func() bool { return !e.phone.Offers("Send answer") })
	e.phone.Tap("Search")
	readToTheEnd(e.phone, "Send answer")
	e.phone.Tap("Send answer")
	e.phone.Await("Answered")
	awaitHeard(e.there, "DuckDB, if it is quick")
	awaitHeard(e.there, `(parts\W+answers|Which parts)\W+Search`)
	e.finish()
}

func (e phoneErrand) approvesAPlan() {
	const plan = "# The shed\n1. Sand the **shed**\n2. Run `paint -lI`\n"
	heard := "approved your plan"
	if e.name == "codex" {
		e.agent.Prompt(model.Saying("<proposed_plan>\n" + plan + "</proposed_plan>"))
		heard = "Implement the plan"
	} else {
		proposePlan(e.there, e.agent.Prompt, plan)
	}
	e.phone.Await("Sand the shed")
	e.phone.Spot("Approve")
	e.phone.Screenshot("plan")
	e.phone.Tap("Approve")
	awaitHeard(e.there, heard)
}

func (e phoneErrand) run() {
	e.allowsALongEdit()
	e.deniesWithAReason()
	e.replies()
	e.agent.Command("/plan")
	e.agent.Await("(?i)plan mode")
	e.answersInFreeText()
	e.approvesAPlan()
}

func TestAPhoneGivesEveryAnswer(t *testing.T) {
	t.Parallel()
	for name, args := range map[string][]string{"claude": nil, "codex": {"--sandbox", "read-only"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := answering(t, name)
			w.Daemon()
			awaitAnswering(w)
			phone, _, proxy := pairedPhone(w)
			phoneErrand{t, w, w, name, w.Agent(name, rig.Launch{Args: args}), phone}.run()
			if stored := phone.Eval(`Object.keys(localStorage).join() + sessionStorage.length + document.cookie`).Str; stored != "agentlight-token0" {
				t.Errorf("the browser stores %s", stored)
			}
			if log := w.ReadFile(proxy.Log); strings.Contains(log, phone.Eval(`localStorage['agentlight-token']`).Str) || strings.Contains(log, "code=") {
				t.Error("the proxy's log has the token or the code")
			}
		})
	}
}

func TestAPhoneAnswersAnAgentOnAnSSHHost(t *testing.T) {
	t.Parallel()
	here, there := rig.New(t), answering(t, "claude")
	link := remoteHost(t, here, there, there.Getenv("PATH"))
	here.Set("answers.enabled", "true")
	here.Set("control.enabled", "true")
	here.Daemon()
	here.Run("agentlight", "remote", "add", "box")
	awaitAnswering(there)
	phone, _, _ := pairedPhone(here)
	errand := phoneErrand{t, here, there, "claude", there.Agent("claude", rig.Launch{}), phone}
	errand.agent.Prompt("RUN touch first")
	phone.Await("On box", "touch first")
	phone.Tap("Allow")
	phone.Await("Allowed")
	errand.finish()
	errand.run()
	if !made(there, "first") {
		t.Error("the allowed command did not run")
	}
	link.set(true, false)
	phone.Until("the title doubts its count", func() bool {
		return phone.Eval("document.title").Str == "(?) agentlight" && strings.Contains(phone.Text(), "box: connection lost")
	})
}
