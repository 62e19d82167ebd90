package hookconfig

import "regexp"

// The dot keeps the input's final newline through $(…). eval runs the user's
// command in the same shell as before, and its status is the line's.
const (
	chainStart = `agentlight_input=$(cat; echo .); printf %s "${agentlight_input%.}" | { `
	chainEnd   = `; }; printf %s "${agentlight_input%.}" | eval `
)

var chained = lazyRegexp(`(?s)^` + regexp.QuoteMeta(chainStart) + `(.*?)` + regexp.QuoteMeta(chainEnd) + `(` + quotedWord + `)$`)

// Chain returns a sh line that gives its input to the guarded line ours and
// then to theirs, if there is one.
func Chain(ours, theirs string) string {
	if theirs == "" {
		return ours
	}
	return chainStart + ours + chainEnd + Quote(theirs)
}

// Unchain returns the user's part of a line, and whether Chain wrote it.
func Unchain(line, agent string) (theirs string, ok bool) {
	if Ours(line, agent) {
		return "", true
	}
	if parts := chained().FindStringSubmatch(line); parts != nil && Ours(parts[1], agent) {
		return unquote(parts[2]), true
	}
	return line, false
}
