package status

import "testing"

func TestAFailedPushCastsNoDoubtOnTheLight(t *testing.T) {
	s := Snapshot{Problems: []Problem{{Source: "push to ntfy"}, {Source: "push to ntfy on build", Host: "build"}}}
	if s.InDoubt() {
		t.Error("a push put the light in doubt")
	}
	if s.Problems = append(s.Problems, Problem{Source: "settings"}); !s.InDoubt() {
		t.Error("the settings did not")
	}
}
