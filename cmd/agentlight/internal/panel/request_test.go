package panel

import (
	"fmt"
	"strings"
	"testing"

	"agentlight/internal/status"
)

func numbered(count int) string {
	var lines []string
	for i := range count {
		lines = append(lines, fmt.Sprintf("line %d.", i+1))
	}
	return strings.Join(lines, "\n")
}

func TestThePreviewShowsTheRequestOrTheEndOfThePane(t *testing.T) {
	u := newUser(t)
	u.asked = status.Card{Title: "Tidy the build", Text: "rm -rf node_modules\ndescription: Tidy", Source: status.FromHook, Whole: true}
	u.lists(api)
	u.sees("api · Tidy the build", "tmux main:1  rm -rf node_modules", "description: Tidy")

	u.screen = "Press enter to confirm"
	u.isAsked(status.Card{Text: numbered(40), Source: status.FromScreen})
	u.sees("the end of its pane", "line 40.", "Press enter to confirm")
	u.seesNo("line 1.")
}

func TestALongRequestIsMarkedAsCutAndHasAPage(t *testing.T) {
	u := newUser(t)
	u.asked = status.Card{Text: numbered(40), Source: status.FromHook, Whole: true}
	u.lists(api)
	u.sees("line 11.", "… 29 more lines; press Enter")
	u.presses("v", "G")
	u.sees("line 40.")
}
