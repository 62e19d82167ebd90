//go:build linux

package rig

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"

	"github.com/tidwall/gjson"
)

// Editor stands in for Zed, a JetBrains IDE or Neovim: it runs a real agent with
// no terminal, and speaks the Agent Client Protocol on its standard input and output.
type Editor struct {
	*Process

	w       *World
	input   io.Writer
	session string
	turn    int // the id of the last prompt

	mu       sync.Mutex
	calls    int
	replies  map[int64]gjson.Result
	requests []gjson.Result // for permission, not yet answered
}

// Editor starts one of Agents and opens a session. Run `agentlight install NAME` first for one with hooks.
func (w *World) Editor(name string) *Editor {
	w.t.Helper()
	command := w.acpCommand(name)
	cmd := w.Command(command[0], command[1:]...)
	input, err := cmd.StdinPipe()
	w.check(err)
	output, agentsEnd, err := os.Pipe()
	w.check(err)
	cmd.Stdout = agentsEnd
	e := &Editor{Process: w.StartCommand(cmd), w: w, input: input, replies: map[int64]gjson.Result{}}
	w.check(agentsEnd.Close())
	go e.listen(output)
	e.result(e.call("initialize", object{"protocolVersion": 1, "clientCapabilities": object{"fs": object{}}}))
	e.session = e.result(e.call("session/new", object{"cwd": w.Project, "mcpServers": []object{}})).Get("sessionId").Str
	if name == "claude" { // in its default mode it seldom asks
		e.result(e.call("session/set_mode", object{"sessionId": e.session, "modeId": "default"}))
	}
	return e
}

func (w *World) acpCommand(name string) []string {
	w.t.Helper()
	command := w.AgentCommand(name, Launch{})
	env := command[:slices.Index(command, name)]
	program, _ := exec.LookPath(name)
	switch name {
	case "claude":
		Need(w.t, "claude-agent-acp")
		return append(env, "CLAUDE_CODE_EXECUTABLE="+program, "claude-agent-acp")
	case "codex":
		Need(w.t, "codex-acp")
		terminal := w.Agent(name, Launch{Args: []string{"--no-daemon"}}) // only there can its hooks be trusted
		terminal.Kill()
		return append(env, "CODEX_PATH="+program, "INITIAL_AGENT_MODE=read-only", "codex-acp")
	case "cline", "copilot", "gemini", "qwen":
		return append(command, "--acp")
	case "grok":
		return append(command, "agent", "stdio")
	default:
		return append(command, "acp")
	}
}

func (e *Editor) listen(output io.ReadCloser) {
	defer output.Close()
	for lines := bufio.NewReader(output); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return
		}
		message := gjson.Parse(line)
		e.mu.Lock()
		switch id, method := message.Get("id"), message.Get("method").Str; {
		case !id.Exists():
		case method == "":
			e.replies[id.Int()] = message
		case method == "session/request_permission":
			e.requests = append(e.requests, message)
		default:
			e.send(object{"id": id.Value(), "error": object{"code": -32601, "message": "Method not found"}})
		}
		e.mu.Unlock()
	}
}

// send needs the lock. An agent that has ended shows in the wait that follows.
func (e *Editor) send(message object) {
	message["jsonrpc"] = "2.0"
	_ = json.NewEncoder(e.input).Encode(message)
}

func (e *Editor) call(method string, params object) (id int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.calls++
	e.send(object{"id": e.calls, "method": method, "params": params})
	return e.calls
}

func (e *Editor) await(what string, condition func() bool) {
	e.w.t.Helper()
	e.w.Until(what, func() bool {
		e.mu.Lock()
		defer e.mu.Unlock()
		return condition()
	})
}

func (e *Editor) reply(id int) (reply gjson.Result) {
	e.w.t.Helper()
	e.await("the agent replies to the editor", func() bool {
		reply = e.replies[int64(id)]
		return reply.Exists()
	})
	return reply
}

func (e *Editor) result(id int) gjson.Result {
	e.w.t.Helper()
	reply := e.reply(id)
	if reply.Get("error").Exists() {
		e.w.t.Fatalf("the agent refuses the editor: %s", reply.Raw)
	}
	return reply.Get("result")
}

// Prompt begins a turn, and returns once the model is asked.
func (e *Editor) Prompt(text string) {
	e.w.t.Helper()
	asked := e.w.Model().Asked()
	e.turn = e.call("session/prompt", object{"sessionId": e.session, "prompt": []object{{"type": "text", "text": text}}})
	e.w.Until("the agent takes the prompt", func() bool { return e.w.Model().Asked().After(asked) })
}

// AwaitEnd waits until the agent says that the turn is over, in whatever way.
func (e *Editor) AwaitEnd() {
	e.w.t.Helper()
	e.reply(e.turn)
}

// AwaitRequest waits until the agent asks for permission.
func (e *Editor) AwaitRequest() {
	e.w.t.Helper()
	e.await("the agent asks the editor", func() bool { return len(e.requests) > 0 })
}

// Approve waits for a request and says yes, once.
func (e *Editor) Approve() { e.choose("allow_once") }

// Refuse waits for a request and says no.
func (e *Editor) Refuse() { e.choose("reject_once") }

func (e *Editor) choose(kind string) {
	e.w.t.Helper()
	e.AwaitRequest()
	e.mu.Lock()
	defer e.mu.Unlock()
	option := e.requests[0].Get(`params.options.#(kind=="` + kind + `").optionId`).Str
	e.answer(object{"outcome": "selected", "optionId": option})
}

func (e *Editor) answer(outcome object) {
	e.send(object{"id": e.requests[0].Get("id").Value(), "result": object{"outcome": outcome}})
	e.requests = e.requests[1:]
}

// Cancel stops the turn and withdraws its requests, as an editor's stop button does.
func (e *Editor) Cancel() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.send(object{"method": "session/cancel", "params": object{"sessionId": e.session}})
	for len(e.requests) > 0 {
		e.answer(object{"outcome": "cancelled"})
	}
}
