package sessions

// PollsLogs lets a test play Windows.
var PollsLogs = &pollsLogs
