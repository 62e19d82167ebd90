//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"agentlight/internal/status"
	"agentlight/test/rig"
)

const howToPair = "Pair this browser"

// pageWorld has answers on and a daemon, and no agent yet.
func pageWorld(t *testing.T) (*rig.World, *rig.Process) {
	w := rig.New(t)
	w.Set("answers.enabled", "true")
	w.Set("control.enabled", "true")
	daemon := w.Daemon()
	awaitAnswering(w)
	return w, daemon
}

func askToRun(s *rig.StandIn, command string) *rig.Process {
	return s.Ask("Bash", object{"command": command})
}

// decisionOf waits for a hook to end, and returns what it told the agent.
func decisionOf(hook *rig.Process) string {
	hook.ExitCode()
	return gjson.Get(hook.Output(), "hookSpecificOutput.decision.behavior").Str
}

func TestACodePairsOneDeviceAndRevokingEndsIt(t *testing.T) {
	t.Parallel()
	w, _ := pageWorld(t)
	// With nginx's defaults the page is called by its loopback name, from the proxy's origin.
	proxy, browser := w.Proxy(""), w.Browser()
	w.Run("agentlight", "web", "on")
	askToRun(w.StandIn("secretproject"), "make MARKER")
	first, second := browser.Phone(), browser.Phone()

	second.Open(proxy.URL)
	second.Await(howToPair)
	second.Screenshot("pairing")
	link, _ := w.PairingLink()
	first.Open(link)
	first.Await("make MARKER")
	if address := first.Eval("location.href").Str; address != proxy.URL+"/" {
		t.Errorf("the address is still %s", address)
	}
	second.Open(link)
	second.Await("wrong, used or older")
	if page := second.Eval("document.documentElement.outerHTML").Str; strings.Contains(page, "secretproject") || second.Eval("document.title").Str != "agentlight" {
		t.Errorf("a stranger has %s", page)
	}

	_, code := w.PairingLink()
	second.Fill("Code", strings.ToLower(strings.ReplaceAll(code, "-", " ")))
	second.Press("Enter")
	second.Await("make MARKER")
	devices := gjson.Get(w.Run("agentlight", "web", "devices", "--json"), "devices").Array()
	if len(devices) != 2 || devices[0].Get("name").Str != "Chrome on Android" {
		t.Fatalf("the devices are %v", devices)
	}
	if found, _ := w.Try("grep", "-rl", first.Eval(`localStorage['agentlight-token']`).Str, w.Home); found != "" {
		t.Errorf("the token is stored in %s", found)
	}

	w.Run("agentlight", "web", "revoke", devices[0].Get("id").Str)
	first.Await(howToPair)
	if page := first.Eval("document.documentElement.outerHTML").Str; strings.Contains(page, "MARKER") || strings.Contains(page, "secretproject") {
		t.Errorf("the revoked device still has %s", page)
	}
	second.Spot("Allow")

	neighbour := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><iframe src=%q onload="document.title='loaded'"></iframe>`, proxy.URL)
	}))
	defer neighbour.Close()
	fetched := func(path string) int { return strings.Count(w.ReadFile(proxy.Log), "GET "+path+" ") }
	pages, scripts := fetched("/"), fetched("/main.js")
	second.Open(neighbour.URL)
	second.Until("the frame has loaded", func() bool { return second.Eval("document.title").Str == "loaded" && fetched("/") > pages })
	if fetched("/") != pages+1 || fetched("/main.js") != scripts {
		t.Errorf("another site framed the page:\n%s", w.ReadFile(proxy.Log))
	}
}

func TestThePageApprovesOnlyWhatItShowsAndNeverLies(t *testing.T) {
	t.Parallel()
	w, daemon := pageWorld(t)
	phone, browser, proxy := pairedPhone(w)
	agent := w.StandIn("api")

	t.Log("a card that was answered elsewhere closes, and what was typed is kept")
	hook := askToRun(agent, "make one")
	phone.Fill("A reason", "not on a Friday")
	mustAnswer(w, awaitRequest(w, "make one", status.ByHook), status.Deny)
	decisionOf(hook)
	agent.Send("Stop")
	phone.Await("Settled elsewhere")
	awaitCardClosed(phone)

	t.Log("a stale card approves nothing")
	notes := w.Path("api/notes.txt")
	hook = agent.Ask("Write", object{"file_path": notes, "content": "new\n"})
	phone.Await("Creates", "not on a Friday")
	phone.Spot("Allow")
	w.Run("ln", "-s", w.Path("elsewhere"), notes) // no news tells of this
	phone.Tap("Allow")
	phone.Await("asks for something else", "Outside the project")
	phone.Screenshot("stale")
	if !hook.Running() {
		t.Fatalf("the agent was told %s", hook.Output())
	}
	phone.Tap("Deny")
	if got := decisionOf(hook); got != "deny" || !strings.Contains(hook.Output(), "not on a Friday") {
		t.Fatalf("the agent was told %s", hook.Output())
	}

	t.Log("of two devices that answer at once, one is heard and the other is told so")
	other := browser.PairedPhone()
	hook = askToRun(agent, "make two")
	phone.Await("make two")
	other.Await("make two")
	phone.Spot("Allow")
	other.Spot("Deny")
	signal(t, proxy.PID, syscall.SIGSTOP) // so that both are on their way before either arrives
	phone.Tap("Allow")
	other.Tap("Deny")
	phone.Await("Sending…")
	other.Await("Sending…")
	signal(t, proxy.PID, syscall.SIGCONT)
	winner, loser, said := phone, other, "Allowed · api · make two"
	if decisionOf(hook) == "deny" {
		winner, loser, said = other, phone, "Denied · api · make two"
	}
	winner.Await(said)
	loser.Await("That did not work", "nothing was sent")

	t.Log("a connection that dies without a word turns the buttons off")
	askToRun(agent, "make three")
	phone.Await("make three")
	phone.Fill("A reason", "half a thought")
	phone.Spot("Allow")
	checkLost := func() {
		t.Helper()
		phone.Await("Not connected", "half a thought")
		if phone.Offers("Allow") || phone.Offers("Deny") || phone.Eval(`document.querySelectorAll('#lamps .lit').length`).Int() != 0 {
			t.Error("a button or a lamp is still on")
		}
	}
	signal(t, proxy.PID, syscall.SIGSTOP)
	checkLost()
	phone.Screenshot("lost")
	signal(t, proxy.PID, syscall.SIGCONT)
	phone.Spot("Allow")

	t.Log("a phone stays paired through a restart, and keeps its text")
	daemon.Kill()
	checkLost()
	w.Daemon()
	phone.Await("1 needs you", "half a thought")
	hook = askToRun(agent, "make four")
	phone.Await("make four", "half a thought")

	t.Log("the keyboard reaches Allow, and never starts there")
	phone.Spot("Allow")
	phone.Until("Tab and Enter have answered", func() bool {
		if phone.Press("Tab"); phone.Eval("document.activeElement.innerText").Str == "Allow" {
			phone.Press("Enter") // it does nothing if the buttons have just moved
		}
		return !hook.Running()
	})
	if got := decisionOf(hook); got != "allow" {
		t.Errorf("the agent was told %q", got)
	}
	hook = askToRun(agent, "make five")
	phone.Await("make five")
	phone.Spot("Allow")
	phone.Press("Enter")
	w.Holds("a second Enter does nothing", rig.Hold, hook.Running)
}

func signal(t *testing.T, pid int, s syscall.Signal) {
	t.Helper()
	if err := syscall.Kill(pid, s); err != nil {
		t.Fatal(err)
	}
}

func TestMarkupStaysTextOnThePageAndALongCardMustBeRead(t *testing.T) {
	t.Parallel()
	w, _ := pageWorld(t)
	phone, _, _ := pairedPhone(w)
	const markup = `<img src=x onerror=alert(1)><a href="javascript:alert(2)">`
	const markdown = "![pic](https://elsewhere.test/a.png) [link](javascript:alert(3)) <script>alert(4)</script>\n\n" + markup
	agent := w.StandIn(markup)
	check := func(name string, texts ...string) {
		t.Helper()
		phone.Await(texts...)
		phone.Screenshot(name)
		checkNothingOverflows(t, phone)
		if found := phone.Eval(`document.querySelectorAll('body img, body a, body script').length`); !found.Exists() || found.Int() != 0 {
			t.Errorf("%s became %s elements", name, found)
		}
	}
	askToRun(agent, "echo '"+markup+"' # "+strings.Repeat("wide", 40))
	check("command", "echo '"+markup, "onerror=alert(1)")
	agent.Ask("mcp__"+markup, object{markup: markup})
	check("tool", "mcp__<img", markup)
	agent.Ask("ExitPlanMode", object{"plan": "# Heading\n" + markdown})
	check("plan", "Heading", "javascript:alert(3)", "<script>alert(4)")
	agent.Ask("AskUserQuestion", object{"questions": []object{{"question": "Which " + markup, "options": []object{{"label": "A " + markup, "description": "B " + markup}, {"label": "C"}}}}})
	check("question", "Which "+markup, "A "+markup, "B "+markup)
	agent.Send("UserPromptSubmit")
	if err := agent.Hook("Stop", object{"last_assistant_message": "Said " + markdown}).Run(); err != nil {
		t.Fatal(err)
	}
	phone.Tap("Said ")
	check("reply", "<script>alert(4)", "Your reply")

	hook := agent.Ask("Write", object{"file_path": w.Path("out/" + markup), "content": strings.Repeat("\t"+markup+strings.Repeat("wide", 20)+"\n", 40) + "the end\n"})
	check("edit", "Outside the project", "the end")
	phone.Spot("Deny")
	phone.Eval(`scrollTo(0, document.body.scrollHeight)`)
	w.Holds("a leap to the end is no reading", rig.Hold, func() bool { return !phone.Offers("Allow") })
	phone.Eval(`scrollTo(0, 0)`)
	readToTheEnd(phone, "Allow")

	phone.Do("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": "dark"}}})
	phone.Speak("pt-BR,de-AT,en")
	phone.Do("Page.reload", object{})
	check("dark", "Ablehnen", "braucht dich")
	small := phone.Eval(`[...document.querySelectorAll('button, textarea')].filter(e => e.checkVisibility() && (e.offsetHeight < 44 || e.offsetWidth < 44)).length`)
	if !small.Exists() || small.Int() != 0 {
		t.Errorf("%s controls are too small for a thumb", small)
	}
	for _, node := range phone.Do("Accessibility.getFullAXTree", object{}).Get("nodes").Array() {
		if role := node.Get("role.value").Str; (role == "button" || role == "textbox" || role == "image") && node.Get("name.value").Str == "" {
			t.Errorf("a screen reader has no name for a %s", role)
		}
	}
	phone.Resize(1200, 800)
	phone.Screenshot("desk")
	if !hook.Running() {
		t.Errorf("the agent was told %s", hook.Output())
	}
}

func TestAPushOpensItsCardAndOnlyALookCounts(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.Set("answers.enabled", "true")
	w.Set("control.enabled", "true")
	ntfy := w.Ntfy()
	startAlerts(w)
	phone, _, _ := pairedPhone(w)
	token := phone.Eval(`localStorage['agentlight-token']`).Str
	phone.Open("about:blank")
	older, newer := w.StandIn("older"), w.StandIn("newer")
	askToRun(older, "make MARKER one")
	ntfy.AwaitMessage(1)
	hook := askToRun(newer, "make MARKER two")
	message := ntfy.AwaitMessage(2)
	if strings.Contains(message.JSON, "MARKER") || strings.Contains(message.JSON, token) {
		t.Errorf("the message is %s", message.JSON)
	}

	// Chromium with no window gives every tab the focus.
	phone.Do("Page.enable", object{})
	phone.Do("Page.addScriptToEvaluateOnNewDocument", object{"source": "window.inFront = false; document.hasFocus = () => inFront"})
	phone.Open(message.Click)
	phone.Spot("Allow")
	if open := phone.Eval(`document.querySelector('#card').innerText`).Str; !strings.Contains(open, "MARKER two") {
		t.Fatalf("the link opened %s", open)
	}
	lookedAt := func(who string) bool { row := w.Row(who); return !row.LookedAt.Before(row.Since) }
	w.Holds("a page without the focus is no look", rig.Hold, func() bool { return !lookedAt("newer") })
	phone.Eval(`inFront = true; dispatchEvent(new Event('focus'))`)
	w.Until("the card counts as looked at", func() bool { return lookedAt("newer") })
	if lookedAt("older") {
		t.Error("a row of the list counts as looked at")
	}
	phone.Tap("Allow")
	if got := decisionOf(hook); got != "allow" {
		t.Errorf("the agent was told %q", got)
	}
	newer.Send("Stop")
	ntfy.AwaitCleared(message)
	phone.Await("make MARKER one")
}

func TestATrackedAgentCannotPair(t *testing.T) {
	t.Parallel()
	w := answering(t, "claude")
	w.Daemon()
	w.Set("web.port", fmt.Sprint(w.FreePort()))
	w.Run("agentlight", "web", "on")
	w.PairingLink()
	claude := w.Agent("claude", rig.Launch{})
	claude.Prompt("RUN sh " + w.WriteFile("api/pair.sh", "for verb in pair open; do agentlight web $verb; done >tried 2>&1; echo finished >>tried"))
	claude.AwaitDialog()
	claude.Approve()
	w.Until("the agent has tried", func() bool { return strings.Contains(w.ReadFile("api/tried"), "finished") })
	if out := w.ReadFile("api/tried"); strings.Count(out, "taken for an agent") != 2 || strings.Contains(out, "code=") {
		t.Errorf("it got %s", out)
	}
}
