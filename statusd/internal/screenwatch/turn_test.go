package screenwatch

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"agentlight/internal/screenrules"
	"agentlight/internal/status"
)

var samples = map[string]sample{
	"work":        {Finding: screenrules.Finding{State: screenrules.Working, Rule: "work"}},
	"ask":         {Finding: screenrules.Finding{State: screenrules.Blocked, Rule: "ask"}},
	"make":        {Finding: screenrules.Finding{State: screenrules.Blocked, Rule: "ask"}, asks: subject{"make", true}},
	"makeall":     {Finding: screenrules.Finding{State: screenrules.Blocked, Rule: "ask"}, asks: subject{"makeall", true}},
	"mak":         {Finding: screenrules.Finding{State: screenrules.Blocked, Rule: "ask"}, asks: subject{"mak", false}},
	"login":       {Finding: screenrules.Finding{State: screenrules.Blocked, Rule: "login", Kind: status.Auth}},
	"limit":       {Finding: screenrules.Finding{State: screenrules.Limited, Rule: "limit"}},
	"finished":    {Finding: screenrules.Finding{State: screenrules.Done, Rule: "finished"}},
	"prompt":      {Finding: screenrules.Finding{State: screenrules.Idle, Rule: "prompt"}, atPrompt: true},
	"more":        {Finding: screenrules.Finding{State: screenrules.Idle, Rule: "prompt"}, atPrompt: true, words: 1},
	"interrupted": {Finding: screenrules.Finding{State: screenrules.Idle, Rule: "esc", Ending: screenrules.Interrupted}, atPrompt: true},
	"failed":      {Finding: screenrules.Finding{State: screenrules.Idle, Rule: "failed", Ending: screenrules.Failed}, atPrompt: true},
	"menu":        {Finding: screenrules.Finding{State: screenrules.Idle}},
	"unknown":     {Finding: screenrules.Finding{State: screenrules.Unknown}},
}

// Samples come a second apart. Each state is written with the second of its Since.
func TestTurns(t *testing.T) {
	for _, c := range []struct{ name, samples, want string }{
		{"a fallback makes no row", "menu unknown prompt", "idle@2"},
		{"work that ends at the prompt is done", "prompt work work work prompt prompt menu prompt", "idle@0 thinking@1 done@5/3s"},
		{"a repaint does not flicker", "work prompt work ask work menu work", "thinking@0"},
		{"a dialog is part of the turn", "work ask ask ask work prompt prompt", "thinking@0 permission@2 thinking@4 done@6/5s"},
		{"a denial is not done", "work ask ask prompt prompt", "thinking@0 permission@2 idle@3"},
		{"nor is one with a repaint before the prompt", "work ask ask menu prompt", "thinking@0 permission@2 idle@3"},
		{"an interrupt is not done", "work interrupted interrupted prompt", "thinking@0 idle@2"},
		{"an interrupt drawn late takes done back", "work prompt prompt interrupted", "thinking@0 done@2/1s idle@3"},
		{"a much later one does not", "work prompt prompt prompt prompt prompt failed interrupted", "thinking@0 done@2/1s"},
		{"a failure is an error", "work failed failed prompt", "thinking@0 error@2/1s"},
		{"an old failure is not", "failed failed", "idle@0"},
		{"a menu leaves the turn open", "work menu menu menu prompt", "thinking@0 idle@2 done@4/4s"},
		{"words that still come are work", "work prompt more prompt more more", "thinking@0 done@5/4s"},
		{"but not for ever", "work" + strings.Repeat(" prompt more", 62), "thinking@0 done@120/119s"},
		{"unknown changes nothing", "work unknown unknown prompt prompt unknown", "thinking@0 done@4/3s"},
		{"except that a dialog has gone", "ask unknown work ask ask unknown", "permission@0 idle@1 thinking@2 permission@4 thinking@5"},
		{"another dialog is another request", "login login ask", "auth@0 permission@2"},
		{"so is the same dialog for another command", "make make ask makeall makeall", "permission@0 permission@3"},
		{"but not one that shows less of the same", "make mak make", "permission@0"},
		{"a limit ends the turn", "work limit limit prompt", "thinking@0 limited@2/1s idle@3"},
		{"a DONE rule needs no work", "finished finished prompt", "done@0 idle@2"},
	} {
		var tr turn
		var got []string
		for second, name := range strings.Fields(c.samples) {
			tr.see(time.Unix(int64(second), 0), samples[name])
			word := fmt.Sprintf("%s@%d", tr.state, tr.since.Unix())
			if tr.kind != "" {
				word = fmt.Sprintf("%s@%d", tr.kind, tr.since.Unix())
			} else if tr.ran > 0 {
				word += fmt.Sprintf("/%ds", tr.ran)
			}
			if tr.begun() && (got == nil || got[len(got)-1] != word) {
				got = append(got, word)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
}

func TestDigestIgnoresSpinnersAndClocks(t *testing.T) {
	if digest("⠋ api 10:59") != digest("⠙ api  11:00") || digest("a reply") == digest("a reply goes on") {
		t.Error("only letters should count")
	}
}
