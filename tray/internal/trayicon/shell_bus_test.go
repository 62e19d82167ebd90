//go:build !darwin && !windows

package trayicon

import (
	"encoding/json"
	"testing"
)

func TestTheExtensionGetsTheShownEntriesAndOnlyThoseOfferedTakeAClick(t *testing.T) {
	click, clicks := func() {}, shellClicks{}
	document, _ := json.Marshal(clicks.describe([]Entry{
		{Label: "a", Click: click},
		{Label: "b", Click: click, Disabled: true, Entries: []Entry{{Label: "c", Click: click}}},
		{Label: "d", Hidden: true, Entries: []Entry{{Label: "e", Click: click}}},
	}, true))
	if want := `[{"id":1,"label":"a"},{"id":2,"label":"b","disabled":true,"entries":[{"id":3,"label":"c"}]}]`; string(document) != want {
		t.Errorf("got %s", document)
	}
	for id := int32(-1); id < 6; id++ {
		if got := clicks[id] != nil; got != (id == 1) {
			t.Errorf("entry %d takes a click: %v", id, got)
		}
	}
}
