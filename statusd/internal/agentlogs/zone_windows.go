package agentlogs

import (
	"time"

	"golang.org/x/sys/windows"
)

// systemOffset is how far ahead of UTC the system's zone is now. time.Local stays the zone that we started in.
func systemOffset(time.Time) time.Duration {
	const daylight = 2 // TIME_ZONE_ID_DAYLIGHT
	var zone windows.Timezoneinformation
	season, err := windows.GetTimeZoneInformation(&zone)
	if err != nil {
		_, seconds := time.Now().Zone()
		return time.Duration(seconds) * time.Second
	}
	bias := zone.StandardBias
	if season == daylight {
		bias = zone.DaylightBias
	}
	return -time.Duration(zone.Bias+bias) * time.Minute
}
