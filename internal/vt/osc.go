package vt

import (
	"bytes"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Report is an OSC 7501 status report. Its msg and title, which are content,
// are never decoded or kept.
type Report struct {
	State State
	Kind  string // of a Blocked report: permission, question, auth or ""
	App   string
	ID    string // a path such as "build/test"; empty for the program itself
}

// State is a Report's state.
type State string

// The states. Clear withdraws the record and those below it.
const (
	Idle    State = "idle"
	Working State = "working"
	Blocked State = "blocked"
	Done    State = "done"
	Failed  State = "error"
	Clear   State = "clear"
)

// Mark is an OSC 133 prompt mark.
type Mark struct {
	Kind byte
	Code int // of a CommandEnd, or NoCode
}

// The kinds of Mark.
const (
	PromptStart  = 'A'
	PromptEnd    = 'B'
	CommandStart = 'C'
	CommandEnd   = 'D'
)

// NoCode is the Code of a Mark that has none. Windows has negative exit codes.
const NoCode = -1 << 31

// Directory is an OSC 7 report of the working directory.
type Directory struct{ Host, Path string }

// Title is the window's title.
type Title string

const maxApp, maxID = 32, 128

func parseCommand(body []byte) Event {
	number, rest, _ := bytes.Cut(body, []byte(";"))
	switch string(number) {
	case "0", "2":
		return Title(strings.ToValidUTF8(string(rest), "\ufffd"))
	case "7":
		return parseDirectory(string(rest))
	case "133":
		return parseMark(string(rest))
	case "7501":
		if bytes.HasPrefix(rest, []byte("?")) {
			return Query{}
		}
		return parseReport(rest)
	}
	return nil
}

func parseReport(body []byte) Event {
	var r Report
	for pair := range bytes.SplitSeq(body, []byte(":")) {
		key, value, _ := bytes.Cut(pair, []byte("="))
		value = bytes.TrimSpace(value)
		switch string(bytes.TrimSpace(key)) {
		case "state":
			r.State = State(value)
		case "kind":
			r.Kind = string(value)
		case "app":
			r.App = string(value)
		case "id":
			// Without its id a child's report would pass for the program's own, and could end its turn.
			r.ID = string(value)
			if !isName(r.ID, maxID, "/") {
				return nil
			}
		}
	}
	if !slices.Contains([]State{Idle, Working, Blocked, Done, Failed, Clear}, r.State) {
		return nil
	}
	if r.State != Blocked || !slices.Contains([]string{"permission", "question", "auth"}, r.Kind) {
		r.Kind = ""
	}
	if !isName(r.App, maxApp, "") {
		r.App = ""
	}
	return r
}

func isName(s string, limit int, extra string) bool {
	return len(s) <= limit && !strings.ContainsFunc(s, func(r rune) bool {
		letter := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
		return !letter && !strings.ContainsRune("0123456789_.+-", r) && !strings.ContainsRune(extra, r)
	})
}

func parseMark(body string) Event {
	kind, rest, _ := strings.Cut(body, ";")
	if len(kind) != 1 || kind[0] < PromptStart || kind[0] > CommandEnd {
		return nil
	}
	mark := Mark{Kind: kind[0], Code: NoCode}
	first, _, _ := strings.Cut(rest, ";")
	if code, err := strconv.Atoi(first); err == nil && mark.Kind == CommandEnd {
		mark.Code = code
	}
	return mark
}

// parseDirectory is more lenient than url.Parse: shells escape little or nothing.
func parseDirectory(body string) Event {
	rest, isFile := strings.CutPrefix(body, "file://")
	host, path, hasPath := strings.Cut(rest, "/")
	if !isFile || !hasPath {
		return nil
	}
	if plain, err := url.PathUnescape(path); err == nil {
		path = plain
	}
	return Directory{Host: host, Path: "/" + path}
}
