package scenario

import (
	"slices"

	"agentlight/internal/status"
)

// Words spells states as a "rows" line does: sorted, with thinking and executing as "working".
func Words(states ...status.State) (words []string) {
	for _, state := range states {
		words = append(words, word(state))
	}
	slices.Sort(words)
	return words
}

// Rows is Words for the rows of a snapshot, with a "?" after each that is unsure.
func Rows(snapshot status.Snapshot) (words []string) {
	for _, row := range snapshot.Sessions {
		words = append(words, word(row.State)+map[bool]string{true: "?"}[row.Unsure])
	}
	slices.Sort(words)
	return words
}

func word(state status.State) string {
	if state.Light() == status.Working {
		return "working"
	}
	return string(state)
}
