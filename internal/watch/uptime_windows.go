package watch

import "golang.org/x/sys/windows"

// uptime goes on while the machine sleeps.
var uptime = windows.DurationSinceBoot
