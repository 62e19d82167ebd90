package statusd

import (
	"errors"
	"fmt"
	"testing"

	"agentlight/internal/desktop"
)

func TestAMinorLackIsToldOnceWithItsCureFirst(t *testing.T) {
	for _, variable := range []string{"LANGUAGE", "LC_ALL"} {
		t.Setenv(variable, "en")
	}
	store := scratchStore(t)
	tabs := fmt.Errorf("cannot jump: %w", desktop.Lack{Cure: desktop.CureTab, Minor: true, Cause: errors.New("it has tabs")})
	window := desktop.Lack{Cure: desktop.CureWindow, Cause: errors.New("no way")}
	for i, step := range []struct {
		err  error
		want string
	}{
		{nil, "<nil>"},
		{tabs, "Choose the tab by hand. (it has tabs)"},
		{tabs, "<nil>"},
		{window, "Switch to the window by hand. (no way)"},
		{window, "Switch to the window by hand. (no way)"},
		{errors.New("it has ended"), "it has ended"},
	} {
		if got := fmt.Sprint(Complaint(store, step.err)); got != step.want {
			t.Errorf("step %d: got %q, want %q", i, got, step.want)
		}
	}
}
