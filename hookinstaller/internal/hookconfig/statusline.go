package hookconfig

import (
	"errors"

	"agentlight/hookinstaller/internal/jsonedit"
	"agentlight/internal/files"
	"agentlight/internal/text/saved"
)

// StatusLineEvent names the entry that feeds the status line's input to the hook.
const StatusLineEvent = "StatusLine"

// withStatusLine is a hookFile that also has a "statusLine" setting. It holds
// one command, so the user's own goes behind ours in the same line.
type withStatusLine struct{ hookFile }

type statusLineSource struct {
	BashEnv string `json:"bash_env"` // tells the agent where Git Bash is
}

// HasStatusLine reports whether Want.StatusLine means anything to the agent.
func (d Dialect) HasStatusLine() bool {
	_, ok := d.Format.(withStatusLine)
	return ok
}

func (f withStatusLine) Add(data []byte, want Want) ([]byte, error) {
	data, err := f.hookFile.Add(data, want)
	if err != nil {
		return nil, err
	}
	doc, err := f.parse(data)
	if err != nil {
		return nil, err
	}
	err = f.chain(doc, want)
	return doc.Bytes(), err
}

// chain also keeps a line that was chained earlier up to date.
func (f withStatusLine) chain(doc *jsonedit.Doc, want Want) error {
	setting, command := doc.At("statusLine"), doc.At("statusLine", "command")
	theirs, chained := Unchain(command.Str, f.agent.Name)
	if !chained && !want.StatusLine {
		return nil
	}
	if e := want.Env; !chained && e.OS == "windows" && e.Getenv(f.StatusLine.BashEnv) == "" && e.program("git") == "" {
		return errors.New("on Windows the status line can be chained only through Git Bash, and Git was not found")
	}
	if err := saved.Check([]byte(theirs)); err != nil { // encoding it again would change those bytes
		return doc.Errorf(command, "the text is not UTF-8; save it as UTF-8")
	}
	ours, err := Posix.Line(Call{Hook: want.Hook, Agent: f.agent.Name, Event: StatusLineEvent})
	switch line := Chain(ours, theirs); {
	case err != nil || line == command.Str:
		return err
	case !setting.Exists():
		return doc.Append(doc.Root(), "statusLine", struct {
			Type    string `json:"type"`
			Command string `json:"command"`
		}{"command", line})
	case setting.Member("type").Str != "command" || command.Str == "":
		return errors.New(`"statusLine" must have "type": "command" and a "command"`)
	default:
		return doc.Replace(command, line)
	}
}

func (f withStatusLine) Strip(now files.Content, original *files.Content) (files.Content, error) {
	doc, err := jsonedit.Parse(now.Data, lenient)
	if err != nil {
		return now, err
	}
	command, before := doc.At("statusLine", "command"), parseOriginal(original)
	switch theirs, chained := Unchain(command.Str, f.agent.Name); {
	case !chained:
		return f.hookFile.Strip(now, original)
	case theirs == "":
		err = doc.Remove(doc.Root(), doc.At("statusLine"))
	case before != nil && before.At("statusLine", "command").Str == theirs:
		err = doc.Replace(command, before.Raw(before.At("statusLine", "command"))) // with the user's own escapes
	default:
		err = doc.Replace(command, theirs)
	}
	if err != nil {
		return now, err
	}
	return f.hookFile.Strip(files.Content{Data: doc.Bytes(), Exists: true}, original)
}

func (f withStatusLine) Entries(data []byte) ([]Entry, error) {
	entries, err := f.hookFile.Entries(data)
	command := settings(data).Member("statusLine").Member("command").Str
	if _, chained := Unchain(command, f.agent.Name); chained {
		entries = append(entries, Entry{Event: StatusLineEvent})
	}
	return entries, err
}
