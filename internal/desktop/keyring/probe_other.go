//go:build darwin || windows

package keyring

import "context"

// probe has nothing to ask: these systems always have a keyring.
func probe(context.Context) (locked bool, err error) { return false, nil }
