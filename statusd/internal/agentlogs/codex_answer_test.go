package agentlogs

import (
	"testing"

	"github.com/tidwall/gjson"

	"agentlight/internal/status"
)

func TestThisCommandIsNotSaidOfAGrantForAHost(t *testing.T) {
	for params, want := range map[string]status.FactKind{
		`{"command":"make","networkApprovalContext":null}`:                                      status.GrantCommand,
		`{"command":"make","networkApprovalContext":{"host":"example.com","protocol":"https"}}`: "",
	} {
		if pending, known := codexPending("item/commandExecution/requestApproval", gjson.Parse(params)); !known || pending.Grant != want {
			t.Errorf("%s is known %t and grants %q, want %q", params, known, pending.Grant, want)
		}
	}
}
