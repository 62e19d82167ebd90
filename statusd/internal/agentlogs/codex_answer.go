package agentlogs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/internal/status"
)

var errResolved = errors.New("the request has been answered")

// attendCodex subscribes to a request's thread, which replays the request. A
// subscriber also hears the conversation, so it leaves as soon as that request closes.
func attendCodex(ctx context.Context, r hooks.Record, q hooks.Request, offer func(Pending)) error {
	if r.Runner.PID == 0 || len(q.Calls) != 1 {
		return errors.New("no daemon runs this one call")
	}
	thread, id := cmp.Or(q.Actor, r.Session), ""
	resolved, steered := make(chan struct{}), make(chan bool, 1)
	return talkToCodex(ctx, r.Home, func(conn *websocket.Conn, message gjson.Result) error {
		params := message.Get("params")
		switch {
		case codexIsReady(message):
			return writeJSON(ctx, conn, object{"id": 2, "method": "thread/resume", "params": object{"threadId": thread, "excludeTurns": true}})
		case message.Get("id").Raw == `"steer"`:
			steered <- !message.Get("error").Exists()
		case params.Get("threadId").Str != thread:
		case message.Get("method").Str == "serverRequest/resolved" && id != "" && params.Get("requestId").Raw == id:
			close(resolved)
			return errResolved
		case id == "" && message.Get("id").Exists() && params.Get("itemId").Str == q.Calls[0]:
			pending, known := codexPending(message.Get("method").Str, params)
			if !known {
				return errors.New("it asks for more than one call, or in a way that is not known")
			}
			id = message.Get("id").Raw
			pending.Reply = func(ctx context.Context, answer hooks.Answer) error {
				// Codex drops a reason that comes with the reply. As the user's next words, the model gets it right after the refusal.
				if answer.Message != "" {
					err := writeJSON(ctx, conn, object{"id": "steer", "method": "turn/steer", "params": object{
						"threadId": thread, "expectedTurnId": params.Get("turnId").Str, "input": []object{{"type": "text", "text": answer.Message}},
					}})
					if taken, unheard := await(ctx, steered); err != nil || unheard != nil {
						return errors.Join(err, unheard)
					} else if !taken {
						return ErrNotSent
					}
				}
				err := writeJSON(ctx, conn, object{"id": json.RawMessage(id), "result": codexResult(params, answer)})
				if err == nil { // hanging up at once could lose the answer
					_, err = await(ctx, resolved)
				}
				return err
			}
			offer(pending)
		}
		return nil
	})
}

// startCodexTurn does not subscribe, so it hears nothing of the turn. A draft in the terminal stays as it is.
func startCodexTurn(ctx context.Context, r hooks.Record, prompt string) error {
	if r.Runner.PID == 0 {
		return ErrNotSent
	}
	outcome := ErrNotSent
	_ = talkToCodex(ctx, r.Home, func(conn *websocket.Conn, message gjson.Result) error { // outcome tells how far it got
		switch {
		case codexIsReady(message):
			outcome = errors.New("no reply came from Codex")
			return writeJSON(ctx, conn, object{"id": 2, "method": "turn/start", "params": object{
				"threadId": r.Session, "input": []object{{"type": "text", "text": prompt}},
			}})
		case message.Get("id").Raw != "2" || message.Get("method").Exists():
			return nil
		case message.Get("error").Exists():
			outcome = ErrNotSent
		default:
			outcome = nil
		}
		return errResolved
	})
	return outcome
}

func await[T any](ctx context.Context, from <-chan T) (value T, err error) {
	select {
	case value = <-from:
		return value, nil
	case <-ctx.Done():
		return value, ctx.Err()
	}
}

type object = map[string]any

func writeJSON(ctx context.Context, conn *websocket.Conn, message object) error {
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return conn.Write(ctx, websocket.MessageText, data)
}

// codexPending describes a request, unless it is not for us to answer.
func codexPending(method string, params gjson.Result) (_ Pending, known bool) {
	switch method {
	case "item/commandExecution/requestApproval":
		listed, grant := params.Get("availableDecisions"), status.GrantCommand
		if params.Get("networkApprovalContext").IsObject() { // it would grant the host, to any command
			grant = ""
		}
		return Pending{Input: codexCommand(params), Grant: grant}, !listed.IsArray() || listed.Get(`#(=="accept")`).Exists()
	case "item/fileChange/requestApproval":
		return Pending{Grant: status.GrantFiles}, params.Get("grantRoot").Type == gjson.Null // or it writes to a whole folder, for the session
	case "item/tool/requestUserInput":
		return Pending{Input: `{"questions":` + params.Get("questions").Raw + "}"}, true
	}
	return Pending{}, false
}

func codexResult(params gjson.Result, answer hooks.Answer) object {
	if answer.Word != status.Choose {
		return object{"decision": map[string]string{status.Allow: "accept", status.AllowSession: "acceptForSession", status.Deny: "decline"}[answer.Word]}
	}
	answers := object{}
	for i, question := range params.Get("questions").Array() {
		answers[question.Get("id").Str] = object{"answers": answer.Choices[i]}
	}
	return object{"answers": answers}
}

// codexCall returns the arguments of the command that asks, from the rollout. Codex's hook has only the command,
// and not the folder in which it runs. Several calls may fit a request, and then all must have the same arguments.
func codexCall(r hooks.Record, q hooks.Request, input string) (arguments string, whole bool) {
	found := map[string]string{}
	_ = new(tail).followLines(r.Log, func() {}, func(line string, _ time.Time) bool { // an unread log leaves nothing found
		if call := gjson.Get(line, "payload"); call.Get("type").Str == "function_call" && slices.Contains(q.Calls, call.Get("call_id").Str) {
			found[call.Get("call_id").Str] = call.Get("arguments").Str
		}
		return true
	})
	all := slices.Compact(slices.Collect(maps.Values(found)))
	if len(found) != len(q.Calls) || len(all) != 1 ||
		strings.TrimSpace(gjson.Get(all[0], "cmd").Str) != strings.TrimSpace(gjson.Get(input, "command").Str) {
		return input, false
	}
	return all[0], true
}

// codexCommand leaves out only ids and offers. The hook names neither the shell
// nor the folder, nor any further permissions that the command wants.
func codexCommand(params gjson.Result) string {
	unshown := []string{"threadId", "turnId", "itemId", "approvalId", "startedAtMs", "commandActions", "availableDecisions"}
	usual := map[string]string{"kind": "command", "environmentId": "local"}
	var members []string
	params.ForEach(func(name, value gjson.Result) bool {
		if !slices.Contains(unshown, name.Str) && !strings.HasPrefix(name.Str, "proposed") && usual[name.Str] != value.String() {
			members = append(members, name.Raw+":"+value.Raw)
		}
		return true
	})
	return "{" + strings.Join(members, ",") + "}"
}
