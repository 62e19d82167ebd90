package agentlogs

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentlight/hooks"
)

func TestOnlyThePlanThatEndedTheLastTurnIsRead(t *testing.T) {
	ended := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	event := func(kind, turn, more string) string {
		return fmt.Sprintf(`{"timestamp":%q,"type":"event_msg","payload":{"type":%q,"turn_id":%q%s}}`+"\n", ended.Format(time.RFC3339), kind, turn, more)
	}
	plan := func(thread, turn, text string) string {
		return event("item_completed", turn, fmt.Sprintf(`,"thread_id":%q,"item":{"type":"Plan","text":%q}`, thread, text))
	}
	turn := func(id, items string) string {
		return event("task_started", id, "") + items + event("task_complete", id, "")
	}
	const twoBlocks = `{"type":"response_item","payload":{"type":"message","role":"assistant","content":[{"text":` +
		`"<proposed_plan>\nPaint\n</proposed_plan>\nand\n<proposed_plan>\nSand\n</proposed_plan>"}]}}` + "\n"
	first := turn("1", plan("own", "1", "Paint"))
	for why, c := range map[string]struct{ log, want string }{
		"one plan":            {first, "Paint"},
		"a revised plan":      {first + turn("2", plan("own", "2", "Sand")), "Sand"},
		"two in one turn":     {turn("1", plan("own", "1", "Paint")+plan("own", "1", "Sand")), "Sand"},
		"two in one message":  {turn("1", plan("own", "1", "Sand\n")+twoBlocks), "Paint\nSand\n"},
		"a change of setting": {first + event("thread_settings_applied", "", ""), "Paint"},
		"a later turn":        {first + turn("2", ""), ""},
		"a turn under way":    {first + event("task_started", "2", "") + plan("own", "2", "Sand"), ""},
		"an interrupted turn": {first + plan("own", "2", "Sand") + event("turn_aborted", "2", ""), ""},
		"a failed turn":       {plan("own", "1", "Paint") + event("task_complete", "1", `,"error":{}`), ""},
		"a turn taken back":   {first + event("thread_rolled_back", "", ""), ""},
		"another thread's":    {turn("1", plan("other", "1", "Paint")), ""},
		"another turn's":      {turn("2", plan("own", "1", "Paint")), ""},
		"an empty plan":       {turn("1", plan("own", "1", " ")), ""},
		"out of reach":        {turn("1", plan("own", "1", "Paint")+strings.Repeat(" ", codexPlanReach)+"\n"), ""},
	} {
		log := filepath.Join(t.TempDir(), "rollout.jsonl")
		if err := os.WriteFile(log, []byte(c.log), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := For("codex").ClosingPlan(hooks.Record{Session: "own", Log: log})
		if (err == nil) != (c.want != "") || err == nil && (got.Markdown != c.want || !got.At.Equal(ended)) {
			t.Errorf("%s: got %+v, %v", why, got, err)
		}
	}
}
