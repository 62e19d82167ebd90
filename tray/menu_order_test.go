package tray

import (
	"testing"

	"agentlight/internal/status"
)

func (v view) menuNow() []entry { return v.menu(v.menuRows(nil)) }

func TestAnOpenMenuKeepsItsRowsInPlace(t *testing.T) {
	row := func(name string, state status.State) status.Session {
		return status.Session{ID: name, Name: name, State: state, Light: state.Light()}
	}
	var v view
	order := func(rows []menuRow) (names string) {
		for _, r := range rows {
			if names += r.Name; r.gone {
				names += "-"
			}
		}
		return names
	}
	v.Sessions = []status.Session{row("a", status.AwaitingInput), row("b", status.Thinking), row("c", status.Idle)}
	open := v.menuRows(nil)
	v.Sessions = []status.Session{row("d", status.AwaitingInput), row("c", status.AwaitingInput), row("b", status.Idle)}
	held := v.menuRows(open)
	if got := order(held); got != "a-bcd" || held[2].State != status.AwaitingInput {
		t.Errorf("the open menu has %q: %+v", got, held)
	}
	if got := order(v.menuRows(nil)); got != "dcb" {
		t.Errorf("the closed menu has %q", got)
	}
}
