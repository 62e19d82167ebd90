package hooks

import (
	"testing"

	"agentlight/internal/status"
)

func TestAnErrorsKindGivesItsCause(t *testing.T) {
	for message, want := range map[string]status.Cause{
		"server_error": "server", "authentication_failed": "auth", "billing_error": "billing", "max_output_tokens": "length",
		"invalid_request": "request", `"internal_server_error"`: "server", `{"http_connection_failed":{}}`: "network",
		"ProviderAuthError": "auth", "unknown": "", "": "",
	} {
		if got := CauseOf(message); got != want || got != "" && !got.Valid() {
			t.Errorf("%s: got %q, want %q", message, got, want)
		}
	}
}
