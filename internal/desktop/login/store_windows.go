package login

import (
	"os"
	"regexp"

	"golang.org/x/sys/windows"
)

// PrivateStore returns the packaged app in whose own store a path really lies, or "". Windows
// puts there what such an app's children create in AppData, and no other program sees it.
func PrivateStore(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	var final [1024]uint16
	_, _ = windows.GetFinalPathNameByHandle(windows.Handle(file.Fd()), &final[0], uint32(len(final)), 0)
	if found := regexp.MustCompile(`(?i)\\AppData\\Local\\Packages\\([^\\_]+)[^\\]*\\LocalCache\\`).FindStringSubmatch(windows.UTF16ToString(final[:])); found != nil {
		return found[1]
	}
	return ""
}
