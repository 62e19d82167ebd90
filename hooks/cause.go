package hooks

import (
	"strings"

	"agentlight/internal/status"
)

// causeWords holds what gives each cause away in an agent's kind of error, with
// its underscores and spaces left out. The first match counts.
var causeWords = []struct {
	cause status.Cause
	words string
}{
	{"billing", "billing creditbalance paymentrequired"},
	{"auth", "authentication unauthorized unauthenticated autherror invalidapikey"},
	{"length", "contextwindow contextlength maxoutputtokens outputlength toolong"},
	{"server", "servererror overloaded serviceunavailable badgateway"},
	{"network", "connection disconnected network fetchfailed timedout"},
	{"request", "invalidrequest badrequest invalidargument"},
}

// CauseOf sorts an error into one of a few causes, so that none of its text is stored.
func CauseOf(message string) status.Cause {
	message = strings.ToLower(message[:min(len(message), 4096)])
	message = strings.ReplaceAll(strings.ReplaceAll(message, "_", ""), " ", "")
	for _, known := range causeWords {
		for word := range strings.FieldsSeq(known.words) {
			if strings.Contains(message, word) {
				return known.cause
			}
		}
	}
	return ""
}
