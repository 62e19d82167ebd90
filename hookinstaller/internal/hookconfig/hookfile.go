package hookconfig

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/tidwall/sjson"

	"agentlight/hookinstaller/internal/jsonedit"
	"agentlight/hooks"
)

// hookFile is a JSON file that maps events to lists of commands.
type hookFile struct {
	agent hooks.Agent
	install
}

// form is the template of one entry, and the place of the command in it.
type form struct {
	Entry     json.RawMessage `json:"entry"`
	CommandAt string          `json:"command_at"`
}

// asyncEntries are those that the agent need not wait for, from a version on.
type asyncEntries struct {
	Since  string   `json:"since"`
	Events []string `json:"events"`
}

// entry fills in the template for an event. Its keys keep their order.
func (f hookFile) entry(event string, e Env, line string) (json.RawMessage, error) {
	chosen := f.form
	for _, name := range []string{e.OS, event} {
		if variant, ok := f.Variants[name]; ok {
			chosen = variant
		}
	}
	// sjson's own encoding would write a line's > and & as escapes.
	command, err := jsonedit.Encode(line)
	if err != nil {
		return nil, err
	}
	return sjson.SetRawBytes(chosen.Entry, chosen.CommandAt, []byte(command))
}

func (f hookFile) parse(data []byte) (*jsonedit.Doc, error) {
	return jsonedit.Parse(data, jsonedit.Syntax{BOM: slices.Contains(f.Syntax, "bom"), Comments: slices.Contains(f.Syntax, "comments")})
}

// Shell returns what runs the agent's commands, if it has commands.
func (d Dialect) Shell(e Env) (Shell, bool) {
	file, ok := d.Format.(interface{ shell(Env) Shell })
	if !ok {
		return 0, false
	}
	return file.shell(e), true
}

func (f hookFile) shell(e Env) Shell { return f.Shell[e.family()] }

// line is the command for an event. folder is where the agent starts it.
func (f hookFile) line(s hooks.Subscription, want Want, folder string) (string, error) {
	return f.shell(want.Env).Line(Call{
		Hook: want.Hook, Agent: f.agent.Name, Event: s.Event, Answer: s.Answer, Folder: folder, Waits: want.Answers && s.Event == f.Waits.Event,
	})
}

func (f hookFile) Add(data []byte, want Want) ([]byte, error) {
	doc, err := f.parseForAdd(data, want)
	if err != nil {
		return nil, err
	}
	// Entries for events that are no longer wanted go, and so do duplicates.
	wanted := slices.Concat(want.Events, want.IfPresent)
	err = f.removeAll(doc, nil, func(p place, earlier []place) bool {
		return !slices.ContainsFunc(wanted, func(s hooks.Subscription) bool { return s.Event == p.list.Key }) ||
			slices.ContainsFunc(earlier, func(e place) bool { return e.list.Key == p.list.Key })
	})
	if err == nil && f.Versioned && !doc.At("version").Exists() {
		err = doc.Append(doc.Root(), "version", 1)
	}
	for i := 0; err == nil && i < len(wanted); i++ {
		err = f.ensure(doc, wanted[i], want, i < len(want.Events))
	}
	if err == nil && want.Version != "" {
		err = f.setAsync(doc, reached(want.Version, f.Async.Since))
	}
	return doc.Bytes(), err
}

// setAsync marks the entries that the agent need not wait for, or unmarks them for an older version.
// An entry that the user has set to false stays so.
func (f hookFile) setAsync(doc *jsonedit.Doc, on bool) (err error) {
	for i := 0; err == nil && i < len(f.places(doc)); i++ {
		p := f.places(doc)[i] // an edit moves the offsets
		switch mark := p.handler.Member("async"); {
		case !slices.Contains(f.Async.Events, p.list.Key):
		case on && !mark.Exists():
			err = doc.Append(p.handler, "async", true)
		case !on && mark.Raw == "true":
			err = doc.Remove(p.handler, mark)
		}
	}
	return err
}

// parseForAdd finds every fault before the first edit moves the lines.
func (f hookFile) parseForAdd(data []byte, want Want) (*jsonedit.Doc, error) {
	doc, err := f.parse(data)
	if err != nil {
		return nil, err
	}
	if section := doc.At(f.Section); section.Exists() && !section.IsObject() {
		return nil, doc.Errorf(section, "%q must be an object, as in %[1]q: {}", f.Section)
	}
	for _, s := range want.Events {
		if list := doc.At(f.Section, s.Event); list.Exists() && !list.IsArray() {
			return nil, doc.Errorf(list, "%q must be a list, as in %[1]q: []", s.Event)
		}
	}
	for _, member := range doc.Root().Children() {
		if f.OnlyKeys != nil && !slices.Contains(f.OnlyKeys, member.Key) {
			return nil, doc.Errorf(member, "%s ignores every hook in a file with the key %q; remove it", f.agent.Title, member.Key)
		}
	}
	return doc, nil
}

// ensure leaves one current entry for the event. An old one is mended where it
// stands: moving it would cost the entries after it their trust in Codex.
func (f hookFile) ensure(doc *jsonedit.Doc, s hooks.Subscription, want Want, add bool) error {
	line, err := f.line(s, want, filepath.Dir(want.Config))
	if err != nil {
		return err
	}
	for _, p := range f.places(doc) {
		if p.list.Key == s.Event && p.command.Str == line {
			return nil
		} else if p.list.Key == s.Event {
			return f.mend(doc, p, line)
		}
	}
	entry, err := f.entry(s.Event, want.Env, line)
	if err == nil && waits(line) {
		entry, err = sjson.SetBytes(entry, f.beside("timeout"), f.Waits.Timeout)
	}
	switch section, list := doc.At(f.Section), doc.At(f.Section, s.Event); {
	case !add || err != nil:
		return err
	case !section.Exists():
		return doc.Append(doc.Root(), f.Section, map[string][]any{s.Event: {entry}})
	case !list.Exists():
		return doc.Append(section, s.Event, []any{entry})
	default:
		return doc.Append(list, "", entry)
	}
}
