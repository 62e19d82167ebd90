//go:build linux

package rig

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/test/rig/model"
)

// Agents names the real agents that the rig can drive.
var Agents = []string{"claude", "codex", "copilot", "gemini", "opencode", "qwen", "kimi", "cline", "kilo", "pi", "grok", "omp"}

// keyLost is how long a key may have no effect before it counts as lost, and not as slow.
const keyLost = Patience / 6

// Launch says how to start an agent. Its zero value is the usual way.
type Launch struct {
	Prefix     []string // a command to start it under, such as agentlight run --
	Args       []string // for the agent
	Env        []string // NAME=VALUE, over the rig's own
	Dir        string   // relative to the home; the world's Project if empty
	Subscriber bool     // Claude Code: a plan login, which has usage limits, instead of an API key
}

// Agent is a real agent in a tmux pane, talking to the world's fake model.
// Package model lists the prompts that it acts on.
type Agent struct {
	*Pane
	Name string

	driver driver
}

// driver is what the rig knows about one agent.
type driver struct {
	// prepare answers the first-run questions, leaving hooks alone, and returns
	// the variables and words that start the agent in dir.
	prepare func(w *World, dir string, launch Launch) (env, command []string)
	// ready, dialog and busy are screen patterns: at the prompt, at an approval, at work.
	ready, dialog, busy string
	// greet answers a dialog at start-up, if there is one on the screen.
	greet func(*Pane)
	// menu is set if the agent draws a dialog before that takes keys.
	menu *menu
	// escTwice is set if one Esc does not end a turn.
	escTwice bool
	// launched is set if npm's command is a launcher whose child is the terminal program.
	launched bool
	// limit matches the screen at a usage limit. If giveUp is set, that is a dialog, which this key closes.
	limit, giveUp string
	// yes and no answer a dialog, if Enter and Esc do not.
	yes, no string
	// yesOnScreen finds the digit that says yes, if that varies.
	yesOnScreen *regexp.Regexp
	// stop ends a turn, if Esc does not.
	stop string
	// clear empties the input box, if an interrupt puts the prompt back there.
	clear string
	// sideFiles are patterns below the home, for the agent's files that agentlight reads.
	sideFiles []string
	// compact is its command for a compaction, if that is not /compact.
	compact string
	// beforeGoal matches what it asks before it starts on a goal, if anything.
	beforeGoal string
	// throttled matches the screen once it has given up on a passing limit, if limit does not.
	throttled string
	Habits
}

// SideFiles returns the patterns for the agent's files that a recording must hold.
func SideFiles(agent string) []string { return drivers[agent].sideFiles }

// HabitsOf returns an agent's Habits.
func HabitsOf(agent string) Habits { return drivers[agent].Habits }

// Habits are the ways in which an agent's conversation differs from the usual one.
type Habits struct {
	GoesOnAfterNo  bool // the model is told of a refusal, and finishes the turn
	AsksForEcho    bool // every command needs approval
	NoSubagentAsks bool // it has no subagents, or theirs ask nobody
	RetriesLimits  bool // it tries again for many minutes, and sends no event meanwhile

	SubagentsNeverAsk bool // not even one that its turn waits for
	// OnScreenOnly names the scenario of which nothing but its screen tells, if there is one.
	OnScreenOnly string
	// DelegatesWith are the arguments with which it starts a subagent without asking first.
	DelegatesWith []string
	// SilentCancel is the state in which an editor's cancel sends no signal, if there is one.
	SilentCancel status.State
}

// Habits returns the agent's.
func (a *Agent) Habits() Habits { return a.driver.Habits }

// Yes is the key that approves at a dialog.
func (a *Agent) Yes() string {
	if a.driver.yesOnScreen == nil {
		return cmp.Or(a.driver.yes, "Enter")
	}
	var found []string
	a.w.Until(a.Name+" shows its single yes", func() bool {
		found = a.driver.yesOnScreen.FindStringSubmatch(a.Screen())
		return found != nil
	})
	return found[1]
}

// No is the key that refuses.
func (a *Agent) No() string { return cmp.Or(a.driver.no, "Escape") }

// menu describes the numbered choices in an agent's dialogs.
type menu struct {
	pointer    string // marks the selected choice
	away, back string // keys that leave the first choice and return to it
	// guard is how long a new dialog refuses answers. Nothing on the screen shows its end.
	guard time.Duration
}

var drivers = map[string]driver{
	"claude": claude, "codex": codex, "copilot": copilot, "gemini": gemini, "opencode": opencode,
	"qwen": qwen, "kimi": kimi, "cline": cline, "kilo": kilo, "pi": pi, "grok": grok, "omp": omp,
}

// Model is the world's fake model.
func (w *World) Model() *model.Server {
	if w.model == nil {
		w.model = model.Start()
	}
	return w.model
}

// AgentCommand sets an agent up to run in launch.Dir, and returns the command
// that starts it there, for a test that brings its own terminal.
func (w *World) AgentCommand(name string, launch Launch) []string {
	w.t.Helper()
	Need(w.t, name, "node", "git")
	dir := w.mkdir(w.Path(cmp.Or(launch.Dir, w.Project)))
	w.Run("git", "init", "--quiet", dir)
	env, command := drivers[name].prepare(w, dir, launch)
	return slices.Concat([]string{"env"}, env, launch.Env, launch.Prefix, command, launch.Args)
}

// Agent starts one of Agents and waits for its prompt, trusting the hooks if it
// asks. Run `agentlight install NAME` first for a session with hooks.
func (w *World) Agent(name string, launch Launch) *Agent {
	w.t.Helper()
	a := &Agent{Name: name, driver: drivers[name]}
	a.Pane = w.PaneIn(cmp.Or(launch.Dir, w.Project), w.AgentCommand(name, launch)...)
	w.Until(name+" is at its prompt", func() bool {
		if a.driver.greet != nil {
			a.driver.greet(a.Pane)
		}
		return a.Shows(a.driver.ready)
	})
	return a
}

// Prompt types a prompt and submits it.
func (a *Agent) Prompt(text string) {
	a.w.t.Helper()
	a.Draft(text)
	a.Submit()
}

// Command types one of the agent's own commands, such as /exit, which the model never sees.
func (a *Agent) Command(text string) {
	a.w.t.Helper()
	a.Draft(text)
	before := a.Screen()
	a.pressUntil("Enter", keyLost, a.Name+" takes the command", func() bool { return a.Screen() != before })
}

// Compact asks for a summary in the conversation's place.
func (a *Agent) Compact() {
	a.w.t.Helper()
	a.Command(cmp.Or(a.driver.compact, "/compact"))
}

// SetGoal has the agent work towards a goal, turn after turn.
func (a *Agent) SetGoal(goal string) {
	a.w.t.Helper()
	a.Command("/goal " + goal)
	if question := a.driver.beforeGoal; question != "" {
		a.Await(question)
		a.pressUntil("Enter", keyLost, a.Name+" starts on the goal", func() bool { return !a.Shows(question) })
	}
}

// Submit sends the draft, and returns once the model is asked. A change on the screen would prove
// nothing: Gemini CLI loses a key that comes just after it draws, and goes on drawing.
func (a *Agent) Submit() {
	a.w.t.Helper()
	asked := a.w.Model().Asked()
	a.pressUntil("Enter", keyLost, a.Name+" takes the prompt", func() bool { return a.w.Model().Asked().After(asked) })
}

// Draft types a prompt, and returns once Enter would submit it.
func (a *Agent) Draft(text string) {
	a.w.t.Helper()
	if a.driver.clear != "" {
		a.Press(a.driver.clear)
	}
	before := a.Screen()
	a.w.repeatUntil(func() { a.Type(text) }, keyLost, a.Name+" shows the draft", func() bool {
		screen := a.Screen()
		return screen != before && strings.Contains(screen, text[:min(len(text), 60)])
	})
	// Codex and Gemini CLI treat an Enter right after text as part of a paste.
	// Any key that types nothing ends the paste.
	a.Press("End")
}

// AwaitDialog waits until the agent asks for approval and will take an answer.
func (a *Agent) AwaitDialog() {
	a.w.t.Helper()
	a.Await(a.driver.dialog)
	a.awaitKeysTaken()
}

// awaitKeysTaken moves the open dialog's selection off its first choice and
// back. Nothing else shows that a dialog has begun to listen.
func (a *Agent) awaitKeysTaken() {
	a.w.t.Helper()
	menu := a.driver.menu
	if menu == nil {
		return
	}
	a.pressUntil(menu.away, time.Second, "the dialog takes keys", func() bool { return a.Shows(menu.pointer + ` [2-9]\. `) })
	// The guard began before the selection moved, so it is over after this on any machine.
	time.Sleep(menu.guard)
	a.pressUntil(menu.back, Patience/10, "the first choice is selected", func() bool { return a.Shows(menu.pointer + ` 1\. `) })
}

// Approve waits for the approval dialog and says yes, once.
func (a *Agent) Approve() {
	a.w.t.Helper()
	a.AwaitDialog()
	a.Answer(a.Yes())
}

// Answer presses a key at the open dialog, and returns once that has gone. No other dialog may follow at once.
func (a *Agent) Answer(key string) {
	a.w.t.Helper()
	a.pressUntil(key, keyLost, a.Name+" takes the answer", func() bool { return !a.Shows(a.driver.dialog) })
}

// Interrupt ends a running turn with Esc or the agent's own key, and returns the time of the last
// key. At a dialog, Answer(No()) is enough.
func (a *Agent) Interrupt() (pressed time.Time) {
	a.w.t.Helper()
	press := func() {
		pressed = time.Now()
		a.Press(cmp.Or(a.driver.stop, "Escape"))
	}
	press()
	if !a.driver.escTwice {
		return pressed
	}
	// The offer of a second Esc lapses, and a busy machine can miss it.
	a.w.Until(a.Name+" takes the second Esc", func() bool {
		if poll(Patience/20, func() bool { return a.Shows(`esc again`) }) {
			press()
		}
		stopped := poll(Patience/10, func() bool { return !a.Shows(a.driver.busy) })
		if !stopped {
			a.w.logRepeat(a.Name+" takes the second Esc", Patience/10)
			press()
		}
		return stopped
	})
	return pressed
}

// AwaitLimit waits until the agent has stopped at a usage limit. If it asks
// whether to keep trying, AwaitLimit says no and returns the time of that.
func (a *Agent) AwaitLimit() (answered time.Time) {
	a.w.t.Helper()
	return a.giveUpAt(a.driver.limit)
}

// AwaitGivingUp is AwaitLimit for the model's THROTTLE.
func (a *Agent) AwaitGivingUp() {
	a.w.t.Helper()
	a.giveUpAt(cmp.Or(a.driver.throttled, a.driver.limit))
}

func (a *Agent) giveUpAt(pattern string) (answered time.Time) {
	a.w.t.Helper()
	a.Await(pattern)
	if a.driver.giveUp == "" {
		return time.Time{}
	}
	a.awaitKeysTaken()
	answered = time.Now()
	a.Press(a.driver.giveUp)
	return answered
}

// Kill is kill -9 of the terminal program alone: not of its launcher, its tools or Codex's daemon.
func (a *Agent) Kill() {
	a.w.t.Helper()
	a.w.check(syscall.Kill(a.Program(), syscall.SIGKILL))
}

// Program is the pid of the terminal program.
func (a *Agent) Program() int {
	a.w.t.Helper()
	var found []int
	for _, pid := range Family(a.PID) {
		if args := proc.Args(pid); len(args) > 0 && slices.Contains([]string{a.Name, a.Name + "-code", "node", "bun"}, filepath.Base(args[0])) {
			found = append(found, pid)
		}
	}
	if a.driver.launched && len(found) > 0 && filepath.Base(proc.Args(found[0])[0]) == "node" {
		found = found[1:]
	}
	if len(found) == 0 {
		a.w.t.Fatalf("%s is not running", a.Name)
	}
	return found[0]
}

// AwaitPrompt waits until the agent neither works nor asks.
func (a *Agent) AwaitPrompt() {
	a.w.t.Helper()
	a.w.Until(a.Name+" is back at its prompt", func() bool {
		return a.Shows(a.driver.ready) && !a.Shows(a.driver.busy+"|"+a.driver.dialog)
	})
}
