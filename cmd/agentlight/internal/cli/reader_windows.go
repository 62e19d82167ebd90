package cli

import "io"

// onReaderGone does nothing: Windows tells of a closed pipe only when a write fails.
func onReaderGone(io.Writer, func()) {}
