package screenrules

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"agentlight/internal/status"
)

// This file parses the rules that say what may be typed: "dialogs" and "input".

const maxDialogs = 20

func parseDialogs(file object) []dialogRule {
	list := file.list("dialogs")
	if len(list) > maxDialogs {
		file.fail("dialogs", "there are %d dialogs; the limit is %d", len(list), maxDialogs)
	}
	if file.fields["dialogs"] == nil {
		return nil
	}
	dialogs := []dialogRule{} // an empty list is not nil, and so keeps the bundled ones out
	for i := range list {
		o := file.object(&list[i], "a dialog",
			"comment", "requestKind", "regex", "frame", "subjects", "plan", "cut", "typing", "allow", "deny", "options")
		o.require("regex")
		o.string("comment")
		r := dialogRule{
			kind:    oneOf(o, "requestKind", status.Permission, status.Permission, status.Question, status.Auth),
			shape:   o.search("regex", "body", "choices"),
			frame:   o.search("frame"),
			plan:    o.search("plan", "text"),
			cut:     o.search("cut"),
			typing:  o.search("typing"),
			options: o.search("options", "key"),
			allow:   parseKey(o, Allow),
			deny:    parseKey(o, Deny),
		}
		for _, source := range o.list("subjects") {
			r.subjects = append(r.subjects, o.groupPattern(&source, "subjects"))
		}
		dialogs = append(dialogs, r)
	}
	return dialogs
}

func parseKey(dialog object, answer string) *keyRule {
	if dialog.fields[answer] == nil {
		return nil
	}
	o := dialog.object(dialog.fields[answer], answer, "key", "regex")
	o.require("regex")
	if o.fields["key"] == nil {
		return &keyRule{shown: o.search("regex", "key")}
	}
	r := &keyRule{key: o.string("key"), shown: o.search("regex")}
	first, size := utf8.DecodeRuneInString(r.key)
	if character := size > 0 && size == len(r.key) && unicode.IsGraphic(first); !character && !slices.Contains([]string{"enter", "esc", "ctrl+c"}, r.key) {
		o.fail("key", "key is %q; use one character, enter, esc or ctrl+c", r.key)
	}
	return r
}

func parseInput(file object) *inputRule {
	if file.fields["input"] == nil {
		return nil
	}
	o := file.object(file.fields["input"], "input", "comment", "regex", "frame", "placeholder", "pasted", "menu")
	o.require("regex")
	o.string("comment")
	return &inputRule{
		shape:       o.search("regex", "text"),
		frame:       o.search("frame"),
		placeholder: o.search("placeholder"),
		pasted:      o.search("pasted"),
		menu:        o.search("menu"),
	}
}

// search reads an optional pattern, which must have the named groups.
func (o object) search(key string, needs ...string) *Pattern {
	p := o.groupPattern(o.fields[key], key)
	for _, name := range needs {
		if p != nil && !slices.Contains(p.compiled.GetGroupNames(), name) {
			o.fail(key, "%s needs a group (?<%s>…)", key, name)
		}
	}
	return p
}

// groupPattern compiles a pattern in which ^ and $ match at each row, and a dot
// stays within one.
func (d *document) groupPattern(v *hujson.Value, key string) *Pattern {
	source := d.text(v, key)
	if v == nil || d.err != nil {
		return nil
	}
	if source == "" {
		d.failAt(v.StartOffset, "%s is empty, which would match everything", key)
		return nil
	}
	pattern, err := CompilePattern("(?m)"+source, false, wholeScreenLimit)
	if err != nil {
		d.failAt(v.StartOffset, "bad pattern in %s: %v", key, err)
	}
	return pattern
}
