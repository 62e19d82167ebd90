package popin

import (
	"slices"
	"testing"
	"time"
)

func TestOnlyALastingBurstIsSlowed(t *testing.T) {
	var (
		m     BurstMeter
		now   = time.Unix(1000, 0)
		rests []time.Duration
	)
	for _, waited := range []int{50, 50, 0, 1, 0, 0, 0, 40, 0} {
		now = now.Add(time.Duration(waited) * time.Millisecond)
		rest := m.Pause(now, now.Add(20*time.Millisecond))
		now, rests = now.Add(20*time.Millisecond+rest), append(rests, rest)
	}
	if want := []time.Duration{0, 0, 0, 0, 0, pause, pause, 0, 0}; !slices.Equal(rests, want) {
		t.Errorf("got %v, want %v", rests, want)
	}
}
