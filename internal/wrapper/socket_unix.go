//go:build unix

package wrapper

import "os"

func lastResort() string { return "/tmp" }

// ownerOnly sets the mode again, since an odd umask can take the owner's own rights.
func ownerOnly(folder string) error { return os.Chmod(folder, 0o700) }
