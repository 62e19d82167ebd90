package stall

import (
	"errors"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestAStalledPathFailsAtOnceUntilItAnswersAndHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		answer := make(chan struct{})
		var begun atomic.Int32
		read := func() (int, error) { begun.Add(1); <-answer; return 7, nil }
		began := time.Now()
		for range 100 {
			if _, err := Do("far", read); !errors.Is(err, ErrStalled) || !strings.HasPrefix(err.Error(), "far does not answer; ") {
				t.Fatal(err)
			}
		}
		if near, err := Do("near", func() (int, error) { return 1, nil }); near != 1 || err != nil {
			t.Errorf("another path gives %v, %v", near, err)
		}
		if waited := time.Since(began); waited != Limit || begun.Load() != 1 {
			t.Errorf("%d reads began in %v", begun.Load(), waited)
		}
		close(answer)
		synctest.Wait()
		if got, err := Do("far", read); got != 7 || err != nil || begun.Load() != 2 {
			t.Errorf("afterwards: %v, %v from read %d", got, err, begun.Load())
		}
	})
}

func TestAGroupHearsOfAStallAndOfItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, answer, news := NewGroup(), make(chan struct{}), 0
		if quick := g.Start("near", func() { time.Sleep(time.Millisecond) }, func() { news++ }); !quick.Wait(Limit) || g.Busy() {
			t.Error("a read that was waited for is not done, or brings news")
		}
		call := g.Start("far", func() { <-answer }, func() { news++ })
		if call.Wait(time.Millisecond) || !g.Busy() || g.Err() != nil {
			t.Error("a slow read is done, or stalled already")
		}
		<-g.C
		if g.Deliver(); news != 1 || !call.Stalled() || g.Busy() || !errors.Is(g.Err(), ErrStalled) {
			t.Errorf("stalled: %d news, %v", news, g.Err())
		}
		other := NewGroup()
		other.Follow("far", func() { news += 10 })
		other.Follow("far", func() { news += 100 })
		close(answer)
		synctest.Wait()
		other.Deliver()
		if g.Deliver(); news != 12 || !call.Done() || g.Err() != nil {
			t.Errorf("answered: %d news, %v", news, g.Err())
		}
	})
}

func TestOnlySoManyReadsCanBeStuckAndAbandonedOnesNeverBegin(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, answer := NewGroup(), make(chan struct{})
		var begun atomic.Int32
		for i := range 3 * maxInAll {
			g.Start(strconv.Itoa(i), func() { begun.Add(1); <-answer }, func() {})
		}
		time.Sleep(2 * Limit)
		if g.Close(); g.Err() != nil {
			t.Error("an abandoned read is a problem")
		}
		close(answer)
		synctest.Wait()
		if begun.Load() != maxInAll || len(loads)+len(queue) > 0 {
			t.Errorf("%d began, and %v and %d remain", begun.Load(), loads, len(queue))
		}
	})
}
