package files

import "io/fs"

// keepOwner has nothing to do: a new file inherits its folder's access list.
func keepOwner(string, fs.FileInfo) error { return nil }

// Borrowed is false: an elevated process still belongs to its user.
func Borrowed(string, string) bool { return false }
