//go:build unix

package proc

import "strings"

// unwrapped undoes Nix's renaming of NAME to .NAME-wrapped, of which the system keeps only the start.
func unwrapped(name string) string {
	const mark, shortestCut = "-wrapped", 15
	bare := strings.TrimLeft(name, ".")
	if bare == name {
		return name
	}
	if program, _, found := strings.Cut(bare, mark); found {
		return program
	}
	if i := strings.LastIndexByte(bare, '-'); i > 0 && len(name) >= shortestCut && strings.HasPrefix(mark, bare[i:]) {
		return bare[:i]
	} else if len(name) >= shortestCut {
		return bare
	}
	return name
}
