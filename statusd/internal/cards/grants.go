package cards

import (
	"slices"

	"github.com/tidwall/gjson"

	"agentlight/internal/status"
)

// acceptEdits is what Claude Code does unasked in its mode of that name.
var acceptEdits = []status.Fact{{Kind: status.GrantEdits}, {Kind: status.GrantFileCommands}}

// grants says what an agent's "for this session" would allow. An offer is one of the agent's patterns, or a
// suggestion in Claude Code's shape. If any offer cannot be put into words, there are none: nothing is granted unread.
func grants(form status.Form, offers string) (list []status.Fact) {
	if form == status.FormPlan {
		return slices.Clone(acceptEdits)
	}
	grant := func(kind status.FactKind, value string) {
		list = append(list, status.Fact{Kind: kind, Value: oneRow(value)})
	}
	for _, offer := range gjson.Parse(offers).Array() {
		switch kind := offer.Get("type").Str; {
		case kind == "setMode" && offer.Get("mode").Str == "acceptEdits":
			list = append(list, acceptEdits...)
		case offer.Str == "*" && form == status.FormEdit:
			grant(status.GrantEdits, "")
		case offer.Str != "":
			grant(status.GrantRule, offer.Str)
		case kind == "addDirectories":
			for _, folder := range offer.Get("directories").Array() {
				grant(status.GrantFolder, folder.String())
			}
		case kind == "addRules" && offer.Get("behavior").Str == "allow":
			for _, rule := range offer.Get("rules").Array() {
				pattern := rule.Get("toolName").String()
				if content := rule.Get("ruleContent").String(); content != "" {
					pattern += "(" + content + ")"
				}
				grant(status.GrantRule, pattern)
			}
		default:
			return nil
		}
	}
	return list
}
