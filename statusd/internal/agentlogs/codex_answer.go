package agentlogs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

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
	resolved := make(chan struct{})
	return talkToCodex(ctx, r.Home, func(conn *websocket.Conn, message gjson.Result) error {
		params := message.Get("params")
		switch {
		case codexIsReady(message):
			return writeJSON(ctx, conn, object{"id": 2, "method": "thread/resume", "params": object{"threadId": thread, "excludeTurns": true}})
		case params.Get("threadId").Str != thread:
		case message.Get("method").Str == "serverRequest/resolved" && id != "" && params.Get("requestId").Raw == id:
			close(resolved)
			return errResolved
		case id == "" && message.Get("id").Exists() && params.Get("itemId").Str == q.Calls[0]:
			input, results := codexChoices(message.Get("method").Str, params)
			if results == nil {
				return errors.New("it asks for more than one call, or in a way that is not known")
			}
			id = message.Get("id").Raw
			offer(Pending{Input: input, Reply: func(ctx context.Context, answer string) error {
				if results[answer] == nil {
					return errors.New("it does not take that answer")
				}
				err := writeJSON(ctx, conn, object{"id": json.RawMessage(id), "result": results[answer]})
				if err == nil {
					select { // hanging up at once could lose the answer
					case <-resolved:
					case <-ctx.Done():
						return ctx.Err()
					}
				}
				return err
			}})
		}
		return nil
	})
}

type object = map[string]any

func writeJSON(ctx context.Context, conn *websocket.Conn, message object) error {
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return conn.Write(ctx, websocket.MessageText, data)
}

// codexChoices returns the result to send for each answer, or nil if the request is not for us to answer.
func codexChoices(method string, params gjson.Result) (input string, results map[string]object) {
	approval := map[string]object{status.Allow: {"decision": "accept"}, status.Deny: {"decision": "decline"}}
	switch method {
	case "item/commandExecution/requestApproval":
		if listed := params.Get("availableDecisions"); listed.IsArray() && !listed.Get(`#(=="accept")`).Exists() {
			return "", nil
		}
		return codexCommand(params), approval
	case "item/fileChange/requestApproval":
		if params.Get("grantRoot").Type != gjson.Null { // writes to a whole folder, for the session
			return "", nil
		}
		return "", approval
	case "item/tool/requestUserInput":
		results = map[string]object{}
		for i, label := range params.Get("questions.0.options.#.label").Array() {
			results[strconv.Itoa(i+1)] = object{"answers": object{params.Get("questions.0.id").Str: object{"answers": []string{label.Str}}}}
		}
		return `{"questions":` + params.Get("questions").Raw + "}", results
	}
	return "", nil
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
