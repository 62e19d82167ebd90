package selftest

import (
	"fmt"
	"time"

	"golang.org/x/sys/windows"
)

// cpuTime is what this process has used.
func cpuTime() (used time.Duration, err error) {
	var created, ended, kernel, user windows.Filetime
	err = windows.GetProcessTimes(windows.CurrentProcess(), &created, &ended, &kernel, &user)
	for _, span := range []windows.Filetime{kernel, user} {
		used += (time.Duration(span.HighDateTime)<<32 + time.Duration(span.LowDateTime)) * 100
	}
	return used, err
}

// System names the release of Windows.
func System() string {
	v := windows.RtlGetVersion()
	return fmt.Sprintf("Windows %d.%d.%d", v.MajorVersion, v.MinorVersion, v.BuildNumber)
}
