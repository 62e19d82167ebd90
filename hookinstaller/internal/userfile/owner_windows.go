package userfile

import "io/fs"

// keepOwner has nothing to do: a new file inherits its folder's access list.
func keepOwner(string, fs.FileInfo) error { return nil }
