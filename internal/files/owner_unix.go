//go:build unix

package files

import "os"

// OwnerOnly closes a folder to other users, and gives back what an odd umask took from its owner.
func OwnerOnly(folder string) error { return os.Chmod(folder, 0o700) }
