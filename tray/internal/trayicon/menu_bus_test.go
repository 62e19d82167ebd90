//go:build !darwin && !windows

package trayicon

import (
	"slices"
	"testing"
)

func TestOnlyANewShapeMakesThePanelReadTheMenuAgain(t *testing.T) {
	menu := func(first string, spare bool) []Entry {
		return []Entry{{Label: first}, {Label: "spare", Hidden: !spare, Entries: []Entry{{Label: "inside"}}}, {Label: "quit"}}
	}
	var m busMenu
	for i, step := range []struct {
		entries  []Entry
		changed  []int32
		reshaped bool
		shown    int
	}{
		{menu("a", false), nil, true, 3},
		{menu("a", false), nil, false, 3},
		{menu("b", false), []int32{1}, false, 3},
		{menu("c", true), []int32{1}, true, 5},
	} {
		rows, reshaped := m.replace(step.entries)
		var changed []int32
		for _, row := range rows {
			changed = append(changed, row.ID)
		}
		if shown := len(m.shown(nil)); !slices.Equal(changed, step.changed) || reshaped != step.reshaped || shown != step.shown {
			t.Errorf("step %d: changed %v, reshaped %v, %d rows shown", i, changed, reshaped, shown)
		}
	}
}

func TestOnlyARowThatIsOfferedTakesAClick(t *testing.T) {
	var m busMenu
	click := func() {}
	m.replace([]Entry{{Click: click}, {Click: click, Disabled: true}, {Hidden: true, Entries: []Entry{{Click: click}}}})
	for id, want := range map[int32]bool{-1: false, 1: true, 2: false, 4: false, 5: false} {
		if got := m.row(id).click() != nil; got != want {
			t.Errorf("row %d takes a click: %v", id, got)
		}
	}
}
