package screenrules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"agentlight/internal/status"
)

const (
	formatVersion = 1
	maxRules      = 200
	maxName       = 64
	counterLines  = 6 // from the bottom
)

// Parse reads and compiles a rule file. Errors start with path:line:column.
func Parse(path string, data []byte) (*Rules, error) {
	return parse(path, data, func(*Rules) string { return "" })
}

// parse lets the caller object to the file's kind, so that the objection has a place too.
func parse(path string, data []byte, wrongKind func(*Rules) string) (*Rules, error) {
	data, err := decode(path, data)
	if err != nil {
		return nil, err
	}
	d := &document{path: path, data: data}
	root := d.root()
	// A newer format's new keys should not be reported as the mistake.
	if root != nil {
		if version := gjson.GetBytes(data, "version"); version.Type == gjson.Number && version.Num != formatVersion {
			d.failAt(version.Index, "version is %s, and this agentlight reads only version %d", version.Raw, formatVersion)
		}
	}
	file := d.object(root, "the file",
		"kind", "version", "comment", "displayName", "processNames", "scriptPaths", "fallbackState", "counter", "rules",
		"dialogs", "input", "sideBar")
	file.require("kind", "version", "rules")
	file.integer("version")
	file.string("comment")
	r := &Rules{
		Kind:     file.string("kind"),
		Fallback: oneOf(file, "fallbackState", Idle, Working, Blocked, Done, Idle, Limited, Unknown),
		identity: identity{
			DisplayName:  file.string("displayName"),
			ProcessNames: file.strings("processNames"),
			ScriptPaths:  file.strings("scriptPaths"),
		},
	}
	if !isName(r.Kind) {
		file.fail("kind", "kind must be the agent's name in capitals, such as MY_AGENT")
	} else if objection := wrongKind(r); objection != "" {
		file.fail("kind", "%s", objection)
	}
	list := file.list("rules")
	if len(list) > maxRules {
		file.fail("rules", "there are %d rules; the limit is %d", len(list), maxRules)
	}
	for i := 0; i < len(list) && d.err == nil; i++ {
		next := parseRule(d, &list[i], r.rules)
		r.rules, r.depth = append(r.rules, next), max(r.depth, next.lines)
	}
	if counter := d.pattern(file.fields["counter"], "counter", "counter"); counter != nil {
		r.counter, r.depth = &rule{anyLine: []*Pattern{counter}, lines: counterLines}, max(r.depth, counterLines)
	}
	r.dialogs, r.input, r.sideBar = parseDialogs(file), parseInput(file), file.search("sideBar", "left")
	if d.err != nil {
		return nil, d.err
	}
	slices.SortStableFunc(r.rules, func(a, b rule) int { return cmp.Compare(b.priority, a.priority) })
	return r, nil
}

func parseRule(d *document, v *hujson.Value, earlier []rule) rule {
	o := d.object(v, "a rule", "id", "state", "priority", "comment", "requestKind", "ending",
		"region", "anyLineRegex", "regex", "contains", "notContains", "title", "alternateScreen")
	o.require("id", "state")
	o.string("comment")
	bounds := d.object(o.fields["region"], "region", "bottomNonEmptyLines")
	r := rule{
		id:          o.string("id"),
		state:       oneOf(o, "state", "", Working, Blocked, Done, Idle, Limited),
		kind:        oneOf(o, "requestKind", "", status.Permission, status.Question, status.Auth),
		ending:      oneOf(o, "ending", "", Interrupted, Failed),
		priority:    o.integer("priority"),
		lines:       bounds.integer("bottomNonEmptyLines"),
		contains:    o.strings("contains"),
		notContains: o.strings("notContains"),
		alt:         o.flag("alternateScreen"),
	}
	for _, source := range o.list("anyLineRegex") {
		r.anyLine = append(r.anyLine, d.pattern(&source, r.id, "anyLineRegex"))
	}
	r.whole = d.pattern(o.fields["regex"], r.id, "regex")
	r.title = d.pattern(o.fields["title"], r.id, "title")

	switch {
	case !isName(r.id):
		o.fail("id", "the id %q must be 1 to %d letters, digits, dots, dashes or underscores", r.id, maxName)
	case slices.ContainsFunc(earlier, func(other rule) bool { return other.id == r.id }):
		o.fail("id", "duplicate id %q; give each rule its own", r.id)
	case r.lines < 0:
		bounds.fail("bottomNonEmptyLines", "bottomNonEmptyLines cannot be negative; 0 is the whole screen")
	case r.kind != "" && r.state != Blocked:
		o.fail("requestKind", "rule %q: only a BLOCKED rule has a requestKind", r.id)
	case r.ending != "" && r.state != Idle:
		o.fail("ending", "rule %q: only an IDLE rule has an ending", r.id)
	case len(r.anyLine)+len(r.contains) == 0 && r.whole == nil && r.title == nil && r.alt == nil:
		o.fail("", "rule %q has no condition; add anyLineRegex, regex, contains, title or alternateScreen", r.id)
	}
	return r
}

func (d *document) pattern(v *hujson.Value, id, key string) *Pattern {
	source := d.text(v, key)
	if v == nil || d.err != nil {
		return nil
	}
	if source == "" {
		d.failAt(v.StartOffset, "rule %q: %s is empty, which would match everything", id, key)
		return nil
	}
	pattern, err := CompilePattern(source, key == "regex", matchLimit)
	if err != nil {
		d.failAt(v.StartOffset, "rule %q: bad pattern in %s: %v", id, key, err)
		return nil
	}
	return pattern
}

func isName(s string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	return s != "" && len(s) <= maxName && strings.Trim(s, allowed) == ""
}
