package hookconfig

import (
	"path/filepath"
	"slices"

	"agentlight/hookinstaller/internal/jsonedit"
	"agentlight/hooks"
)

// hookFile is a JSON file that maps events to lists of commands.
type hookFile struct {
	agent   string
	syntax  jsonedit.Syntax
	section string // the top-level key that holds the events
	// unix and windows are what runs a command there.
	unix, windows Shell
	// handler is the entry for one command.
	handler func(command string, shell Shell) any
	// group, if set, may wrap a handler in a {"hooks": […]} group.
	group func(event string, handler any) any
	// versioned files need "version": 1 at the top.
	versioned bool
	// own files are named after us, and are no use without our entries.
	own bool
	// check, if set, refuses what the agent would refuse beyond the syntax.
	check func(*jsonedit.Doc) error
}

// handler is the entry that most agents understand.
type handler struct {
	Type    string `json:"type,omitempty"`
	Name    string `json:"name,omitempty"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

type group struct {
	Matcher string `json:"matcher,omitempty"`
	Hooks   []any  `json:"hooks"`
}

func plainGroup(_ string, handler any) any { return group{Hooks: []any{handler}} }

// Shell returns what runs the agent's commands, if it has commands.
func (d Dialect) Shell(e Env) (Shell, bool) {
	file, ok := d.Format.(interface{ shell(Env) Shell })
	if !ok {
		return 0, false
	}
	return file.shell(e), true
}

func (f hookFile) shell(e Env) Shell {
	if e.OS == "windows" {
		return f.windows
	}
	return f.unix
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
	if err == nil && f.versioned && !doc.At("version").Exists() {
		err = doc.Append(doc.Root(), "version", 1)
	}
	for i := 0; err == nil && i < len(wanted); i++ {
		err = f.ensure(doc, wanted[i], want, i < len(want.Events))
	}
	return doc.Bytes(), err
}

// parseForAdd finds every fault before the first edit moves the lines.
func (f hookFile) parseForAdd(data []byte, want Want) (*jsonedit.Doc, error) {
	doc, err := jsonedit.Parse(data, f.syntax)
	if err != nil {
		return nil, err
	}
	if section := doc.At(f.section); section.Exists() && !section.IsObject() {
		return nil, doc.Errorf(section, "%q must be an object, as in %[1]q: {}", f.section)
	}
	for _, s := range want.Events {
		if list := doc.At(f.section, s.Event); list.Exists() && !list.IsArray() {
			return nil, doc.Errorf(list, "%q must be a list, as in %[1]q: []", s.Event)
		}
	}
	if f.check != nil {
		err = f.check(doc)
	}
	return doc, err
}

// ensure leaves one current entry for the event. An old one is mended where it
// stands: moving it would cost the entries after it their trust in Codex.
func (f hookFile) ensure(doc *jsonedit.Doc, s hooks.Subscription, want Want, add bool) error {
	shell := f.shell(want.Env)
	line, err := shell.Line(Call{
		Hook: want.Hook, Agent: f.agent, Event: s.Event, Answer: s.Answer, Folder: filepath.Dir(want.Config),
	})
	if err != nil {
		return err
	}
	for _, p := range f.places(doc) {
		if p.list.Key == s.Event && p.command.Str == line {
			return nil
		} else if p.list.Key == s.Event {
			return doc.Replace(p.command, line)
		}
	}
	entry := f.handler(line, shell)
	if f.group != nil {
		entry = f.group(s.Event, entry)
	}
	switch section, list := doc.At(f.section), doc.At(f.section, s.Event); {
	case !add:
		return nil
	case !section.Exists():
		return doc.Append(doc.Root(), f.section, map[string][]any{s.Event: {entry}})
	case !list.Exists():
		return doc.Append(section, s.Event, []any{entry})
	default:
		return doc.Append(list, "", entry)
	}
}
