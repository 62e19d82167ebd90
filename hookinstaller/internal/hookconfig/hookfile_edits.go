package hookconfig

import (
	"maps"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"agentlight/hookinstaller/internal/jsonedit"
)

// This file tells what we wrote in a JSON file from what the user did.

// written lists each `name:value` that an entry of ours may have, but for its command.
func (f hookFile) written() map[string]bool {
	pairs := map[string]bool{"async:true": true, "timeout:" + strconv.Itoa(f.Waits.Timeout): true}
	var collect func(key, value gjson.Result) bool
	collect = func(key, value gjson.Result) bool {
		if pairs[key.Str+":"+value.Raw] = true; value.Type == gjson.JSON {
			value.ForEach(collect)
		}
		return true
	}
	for _, template := range append(slices.Collect(maps.Values(f.Variants)), f.form) {
		gjson.ParseBytes(template.Entry).ForEach(collect)
	}
	return pairs
}

// members parts the members of an entry, and of a group that holds nothing else, by who wrote them.
func (f hookFile) members(p place) (own, foreign []jsonedit.Node) {
	written, members := f.written(), p.handler.Children()
	if p.element.Index != p.handler.Index {
		members = append(members, slices.DeleteFunc(p.element.Children(), func(n jsonedit.Node) bool { return n.Index == p.element.Member("hooks").Index })...)
	}
	for _, member := range members {
		if member.Index == p.command.Index || written[member.Key+":"+member.Raw] {
			own = append(own, member)
		} else {
			foreign = append(foreign, member)
		}
	}
	return own, foreign
}

// editsIn lists the comments and the foreign members of a value that goes as a whole.
func editsIn(doc *jsonedit.Doc, name string, whole jsonedit.Node, foreign []jsonedit.Node) (edits []Edit) {
	ids := doc.Comments(whole)
	for _, member := range foreign {
		ids = append(ids, member.Key+":"+member.Raw)
	}
	for _, id := range ids {
		edits = append(edits, Edit{ID: name + " " + id, Text: strconv.Quote(name) + ": " + string(doc.Raw(whole)) + "\n"})
	}
	return edits
}

func (f hookFile) Edits(data []byte) (edits []Edit) {
	doc, err := jsonedit.Parse(data, lenient)
	if err != nil {
		return nil
	}
	for _, p := range f.places(doc) {
		_, foreign := f.members(p)
		edits = append(edits, editsIn(doc, p.list.Key, p.element, foreign)...)
	}
	// A status line that has no command of the user's is removed as a whole.
	if setting := doc.At("statusLine"); Ours(setting.Member("command").Str, f.agent.Name) {
		foreign := slices.DeleteFunc(setting.Children(), func(n jsonedit.Node) bool { return n.Key == "type" || n.Key == "command" })
		edits = append(edits, editsIn(doc, setting.Key, setting, foreign)...)
	}
	return edits
}

func (f hookFile) Masked(data []byte) string {
	doc, err := jsonedit.Parse(data, lenient)
	if err != nil || len(data) == 0 {
		return ""
	}
	shown := map[int]string{} // by offset
	show := func(n jsonedit.Node) { shown[n.Index] = n.Raw }
	for _, p := range f.places(doc) {
		own, _ := f.members(p)
		for _, member := range own {
			show(member)
		}
	}
	if version := doc.At("version"); f.Versioned && version.Raw == "1" {
		show(version)
	}
	if kind := doc.At("statusLine", "type"); kind.Str == "command" {
		show(kind)
	}
	command := doc.At("statusLine", "command")
	if parts := chained().FindStringSubmatch(command.Str); parts != nil && Ours(parts[1], f.agent.Name) {
		shown[command.Index], _ = jsonedit.Encode(Chain(parts[1], hidden)) // a string always encodes
	} else if Ours(command.Str, f.agent.Name) {
		show(command)
	}
	return doc.Masked(hidden, shown)
}
