package retry

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAFailureIsRetriedUntilItWorksAndReportedOnceItLasts(t *testing.T) {
	for failures, want := range map[int]string{
		0: "try@0s",
		1: "try@0s try@1s",
		6: "try@0s try@1s down try@3s down try@7s down try@15s down try@25s down try@35s <nil>",
	} {
		synctest.Test(t, func(t *testing.T) {
			var got []string
			began := time.Now()
			b := Backoff{Report: func(err error) { got = append(got, fmt.Sprint(err)) }}
			b.Until(t.Context(), func() error {
				got = append(got, "try@"+time.Since(began).String())
				failures--
				if failures < 0 {
					return nil
				} else if len(got) == 1 {
					panic("once")
				}
				return errors.New("down")
			})
			if strings.Join(got, " ") != want {
				t.Errorf("got %v, want %s", got, want)
			}
		})
	}
}
