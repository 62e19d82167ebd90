package watch

import (
	"testing"
	"time"
)

func TestAlarmRingsAtTheTimeThatWasSetLast(t *testing.T) {
	a := NewAlarm()
	defer a.Close()
	for _, wait := range []time.Duration{20 * time.Millisecond, -time.Hour} {
		due := time.Now().Add(wait).Round(0)
		a.Set(due.Add(48 * time.Hour))
		a.Set(due)
		select {
		case <-a.C:
			if early := time.Until(due); early > time.Millisecond {
				t.Errorf("it rang %v early", early)
			}
		case <-time.After(time.Minute):
			t.Fatalf("it did not ring after %v", wait)
		}
	}
}
