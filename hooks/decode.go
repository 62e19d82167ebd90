package hooks

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentlight/internal/status"
)

// facts are what an agent.json can refer to: the payload and the hook's environment.
type facts struct {
	payload payload
	getenv  func(string) string
}

// at returns the value at "a.0.b" in the payload, or that of "$VARIABLE".
func (f facts) at(path string) jsonValue {
	if variable, ok := strings.CutPrefix(path, "$"); ok {
		return jsonValue(appendQuoted(nil, f.getenv(variable)))
	}
	step, rest, more := strings.Cut(path, ".")
	value := f.payload.get(step)
	for more {
		step, rest, more = strings.Cut(rest, ".")
		if step == "0" && value.IsArray() {
			value = value.First()
		} else {
			value = value.Get(step)
		}
	}
	return value
}

// first returns the first value that is set at any of the listed paths.
func (f facts) first(paths jsonValue) jsonValue {
	for path := range paths.Elements() {
		if value := f.at(path.Text()); isSet(value) {
			return value
		}
	}
	return ""
}

// meet reports whether every condition holds. A missing object of conditions never does.
func (f facts) meet(conditions jsonValue) bool {
	for path, want := range conditions.Fields() {
		if !matches(f.at(path), want) {
			return false
		}
	}
	return conditions.IsObject()
}

func isSet(value jsonValue) bool { return value.Exists() && value != `""` }

// matches tests one condition. Case does not count: agents spell one word in several ways.
func matches(value, want jsonValue) bool {
	switch {
	case want.IsArray():
		return slices.ContainsFunc(slices.Collect(want.Elements()), func(one jsonValue) bool { return matches(value, one) })
	case want.Get("prefix").Exists():
		text, prefix := value.Text(), want.Get("prefix").Text()
		return strings.EqualFold(text[:min(len(text), len(prefix))], prefix)
	case want.IsObject():
		return isSet(value) == want.Get("exists").Bool()
	case want == "null":
		return !isSet(value)
	}
	return strings.EqualFold(plain(value), plain(want))
}

// plain is a string's text, or a number or a truth value as written.
func plain(value jsonValue) string { return cmp.Or(value.Text(), string(value)) }

// rules returns the list of rules for an event. A name in place of the list stands for that event's.
func (d definition) rules(event string) jsonValue {
	for _, section := range [...]string{"events", "unsubscribed"} {
		for name, rules := range d.file.get(section).Fields() {
			if strings.EqualFold(name, event) {
				return cmp.Or(d.file.get("events").Get(rules.Text()), rules)
			}
		}
	}
	return ""
}

// decode says what a payload means, by the first of its event's rules that applies.
// The event's kind is zero if it means nothing.
func (d definition) decode(name string, p payload, in Invocation) event {
	f := facts{p, in.Getenv}
	for value := range d.rules(name).Elements() {
		rule := fields(value)
		if condition := rule.get("if"); condition.Exists() && !f.meet(condition) {
			continue
		}
		e := d.apply(rule, f, in.Now)
		if home := asPath(d.home().Folder(in.userHome(), in.Getenv)); filepath.IsAbs(home) {
			e.home = home
		}
		if d.refine != nil {
			d.refine(&e, p, in)
		}
		return e
	}
	return event{}
}

func (d definition) apply(rule payload, f facts, now time.Time) event {
	paths := append(fields(rule.get("fields")), fields(d.file.get("fields"))...)
	field := func(name string) jsonValue { return f.first(paths.get(name)) }
	id := func(name string) string { return asID(field(name).Text()) }
	e := event{
		session: id("session"), actor: id("actor"), turn: id("turn"), at: asTime(field("at")),
		cwd: asPath(workspace(field("cwd").Text())), log: asPath(field("log").Text()),
		tool: id("tool"), call: id("call"), request: id("request"),
		asks: status.Kind(rule.text("asks")), notFrom: rule.get("not_from").Texts(),
		approved: rule.get("approved").Bool(), unlessSubagent: rule.get("unless_subagent").Bool(),
		ifAwaited: rule.get("if_awaited").Bool(), byKind: d.file.get("subagents_by_kind").Bool(),
		refused: rule.get("refused").Bool(), joinsOnly: rule.get("joins_only").Bool(), withinTurn: rule.get("within_turn").Bool(),
	}
	e.unordered = d.file.get("unordered_tools").Bool()
	if e.actor == d.file.text("main_actor") {
		e.actor = ""
	}
	if parent := id("parent"); parent != "" && parent != e.session { // a subagent, under an id of its own
		e.session, e.actor = parent, cmp.Or(e.actor, e.session)
	}
	if e.tool != "" && paths.get("input").Exists() {
		e.input = fingerprint(field("input"))
	}
	if e.asks != "" {
		e.content.detail, e.content.summary = field("detail"), field("summary")
		e.content.offers, e.content.actorName = field("offers"), field("actor_name")
	}
	e.answerable, e.name = rule.get("answerable").Bool(), id("name")
	e.context = Context{Model: id("model"), Used: field("context_used").Int(), Window: field("context_window").Int()}
	if folder := field("call_folder").Text(); folder != "" && folder != "." && folder != e.cwd {
		e.elsewhere = true
	}
	e.content.title = field("title")
	e.delegates = slices.Contains(d.file.get("delegates").Texts(), e.tool)
	e.tool = cmp.Or(rule.text("tool"), e.tool)
	// A wait of seconds is a hint for a retry, not the end of a limit.
	if wait := field("retry_after").Int(); wait >= 60 && wait < 1<<25 && rule.text("is") == "limited" {
		e.resetsAt = now.Add(time.Duration(wait) * time.Second)
	}
	switch meaning := rule.text("is"); {
	case meaning == "done":
		e.content.reply = field("reply")
		return e.ends(status.Done)
	case meaning == "interrupted":
		return e.ends(status.Idle)
	case meaning == "limited":
		return e.ends(status.Limited)
	case meaning == "failed":
		e.cause = CauseOf(field("error").Text())
		return e.ends(Failure(field("error").Text()))
	case meaning == "session_start" && e.actor != "":
		return e.is(subagentStart)
	case meaning == "session_end" && e.actor != "":
		return e.is(subagentEnd)
	default:
		return e.is(eventKind(max(slices.Index(kindNames[:], meaning), 0)))
	}
}

// asTime reads milliseconds since 1970, or a text in RFC 3339.
func asTime(value jsonValue) time.Time {
	if text := value.Text(); text != "" {
		at, _ := time.Parse(time.RFC3339Nano, text) // zero for anything else
		return at
	}
	return Millis(value.Int()).Time()
}

// workspace turns an editor's "/c:/src" or "file:///src" into a path.
func workspace(root string) string {
	root = strings.TrimPrefix(root, "file://")
	if len(root) > 2 && root[0] == '/' && root[2] == ':' && (len(root) == 3 || root[3] == '/' || root[3] == '\\') {
		return root[1:]
	}
	return root
}

func (in Invocation) userHome() string {
	if os.PathSeparator == '\\' {
		return cmp.Or(in.Getenv("USERPROFILE"), in.Getenv("HOME"))
	}
	return in.Getenv("HOME")
}
