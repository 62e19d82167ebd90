package model

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// `opencode run` puts the prompt in quotes, and Cline and VS Code in a tag.
var orderLine = regexp.MustCompile(`(?m)^(?:"|<user_input.*?>|<userRequest>)?(SAY|SLOW|HOLD|RUN|PARALLEL|TWO|EACH|SCRIPT|EDIT|ASK|SUBAGENTS?|FAIL|THROTTLE)\b *(.*?)(?:"|</user_input>|</userRequest>)?$`)

// order is what the latest prompt asks for. The zero order is a plain reply.
type order struct {
	verb, argument string
	results        []string // what tools have answered since
}

// hear takes in the next text from the user's side of the conversation.
func (o *order) hear(text string) {
	if found := orderLine.FindAllStringSubmatch(text, -1); found != nil {
		last := found[len(found)-1]
		*o = order{verb: last[1], argument: last[2]}
	} else if !strings.HasPrefix(strings.TrimSpace(text), "<") { // agents add context in tags
		*o = order{}
	}
}

// hearContent takes in a string, or a list of parts that may have a text.
func (o *order) hearContent(content gjson.Result) {
	for _, part := range content.Array() {
		if part.Type == gjson.String {
			o.hear(part.Str)
		} else if text := part.Get("text"); text.Exists() {
			o.hear(text.Str)
		}
	}
}

func (o order) number() int {
	n, _ := strconv.Atoi(o.argument)
	return n
}

// failure is the HTTP status to fail with, or 0.
func (o order) failure() int {
	if o.verb == "THROTTLE" {
		return http.StatusTooManyRequests
	} else if o.verb != "FAIL" {
		return 0
	}
	return max(o.number(), 400)
}

func (o order) text() string {
	if scripted, _ := scripts.Load(o.argument); o.verb == "SCRIPT" {
		if words, says := scripted.(string); says {
			return words
		}
	}
	if o.verb == "SAY" && o.argument != "" {
		return o.argument
	}
	return Finished
}

// call is one use of a tool.
type call struct {
	tool  string
	input object
}

// calls picks the order's entry, unless the tools have answered already.
func (o order) calls(byVerb map[string][]call) []call {
	scripted, _ := scripts.Load(o.argument)
	if turn, dictated := scripted.(*Turn); dictated {
		return turn.after(len(o.results))
	} else if len(o.results) > 0 {
		return nil
	} else if o.verb == "SCRIPT" {
		calls, _ := scripted.([]call)
		return calls
	}
	return byVerb[o.verb]
}

// scripts holds what does not fit in a prompt, by the name that the prompt gives.
var scripts sync.Map

func script(content any) (prompt string) {
	name := newID("script")
	scripts.Store(name, content)
	return "SCRIPT " + name
}

// Calling returns the prompt on which the model makes this call. Codex's apply_patch takes its text under "patch".
func Calling(tool string, input map[string]any) string { return script([]call{{tool, input}}) }

// Saying returns the prompt on which the model replies with this text.
func Saying(text string) string { return script(text) }

// each makes one call for each of the commands or prompts, which " + " separates.
func each(commands string, shell func(command string) call) (calls []call) {
	for command := range strings.SplitSeq(commands, " + ") {
		calls = append(calls, shell(command))
	}
	return calls
}

const question = "Tabs or spaces?"

var choices = []object{
	{"label": "Tabs", "description": "One for each level"},
	{"label": "Spaces", "description": "Four for each level"},
}
