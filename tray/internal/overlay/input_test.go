package overlay

import (
	"slices"
	"testing"
)

func TestAHeldKeyActsOnceAtMost(t *testing.T) {
	type step struct {
		key Key
		how string
	}
	for name, c := range map[string]struct {
		steps []step
		want  []Key
	}{
		"an arrow acts at once":      {[]step{{KeyDown, "down"}, {KeyDown, "repeat"}}, []Key{KeyDown}},
		"Enter waits until it is up": {[]step{{KeyEnter, "down"}, {KeyEnter, "repeat"}}, nil},
		"and then acts":              {[]step{{KeyEnter, "down"}, {KeyEnter, "repeat"}, {KeyEnter, "up"}, {KeyEnter, "up"}}, []Key{KeyEnter}},
		"down from before":           {[]step{{KeyEnter, "repeat"}, {KeyEnter, "up"}}, nil},
		"the focus moved meanwhile":  {[]step{{KeySpace, "down"}, {KeyTab, "down"}, {KeySpace, "up"}}, []Key{KeyTab}},
		"Shift turns Tab round":      {[]step{{KeyTab, "shifted"}}, []Key{KeyBackTab}},
	} {
		in, to := input{}, newEvents()
		for _, s := range c.steps {
			if s.how == "up" {
				in.keyUp(to, s.key)
			} else {
				in.keyDown(to, s.key, s.how == "shifted", s.how == "repeat")
			}
		}
		var got []Key
		for len(to) > 0 {
			got = append(got, (<-to).Key)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestATouchpadsSmallStepsAddUp(t *testing.T) {
	in, to := input{}, newEvents()
	for range 5 {
		in.scroll(to, -0.25)
	}
	if len(to) != 1 || <-to != (Event{Kind: Scroll, Lines: -1}) {
		t.Error("five quarters did not scroll by one line")
	}
}
