package config

import (
	"bytes"
	"errors"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2/unstable"

	"agentlight/internal/advice"
)

// guards are the settings that guard privacy or control, each with the value at
// which agentlight reads, sends and does least.
var guards = map[string]string{
	"side_signals": "false", "usage.enabled": "false", "control.enabled": "false",
	"details.enabled": "false", AnswersKey: "false", WebKey: "false",
	"screen.enabled": "false", "screen.sudo_prompts": "false", "screen.ssh_prompts": "false", "screen.package_prompts": "false",
	"notify.private": "true", "notify.command": "",
	"push.ntfy_url": "", "push.webhook_url": "", "push.pushover": "false", "push.pushover_url": pushoverURL,
}

// quietProjects has no closed value, but without it a private project would be pushed.
const quietProjects = "notify.quiet_projects"

// guarded closes every guard.
func guarded(s Settings) Settings {
	for _, k := range Keys() {
		if closed, guard := guards[k.Name]; guard {
			_ = k.set(&s, closed) // each is valid
		}
	}
	return s
}

// Slip is a problem that leaves in doubt what the user allows: a file that
// cannot be read or is not TOML, or a bad value for a guard.
type Slip struct {
	error
}

func (s Slip) Error() string { return s.Unwrap().Error() }

func (s Slip) Unwrap() error {
	return advice.With(s.error, "mend it: until then, whatever starts anew has screen reading, side signals, details, answers, usage, push, the page and control off")
}

// SlipIn returns the first Slip among the problems, or nil.
func SlipIn(problems []error) error {
	if slip, ok := errors.AsType[Slip](errors.Join(problems...)); ok {
		return slip
	}
	return nil
}

// Keeper loads settings for a process that runs on. The zero value is ready for any goroutine.
type Keeper struct {
	mu   sync.Mutex
	good *Settings
}

// Load is the package's Load, but while the file has a Slip it returns the last settings that had none.
func (k *Keeper) Load(path string) (Settings, []error) {
	return k.keep(Load(path))
}

// LoadBlocking is Load for a read of package stall: it waits for as long as the file does not answer.
func (k *Keeper) LoadBlocking(path string) (Settings, []error) { return k.keep(loadBlocking(path)) }

func (k *Keeper) keep(s Settings, problems []error) (Settings, []error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if SlipIn(problems) == nil {
		k.good = &s
	} else if k.good != nil {
		s = *k.good
	}
	return s, problems
}

// keyLines returns the line of each key and table, by its name in lower case.
// respelled is the first that is written with two different capitals: viper
// would keep one of them at random.
func keyLines(data []byte) (lines map[string]int, respelled string) {
	lines = map[string]int{}
	spelled := map[string]string{}
	var visit func(node *unstable.Node, prefix string) string
	visit = func(node *unstable.Node, path string) string {
		for it := node.Key(); it.Next() && respelled == ""; {
			path = strings.TrimPrefix(path+"."+string(it.Node().Data), ".")
			lower := strings.ToLower(path)
			if first, known := spelled[lower]; known && first != path {
				respelled = lower
			}
			spelled[lower], lines[lower] = path, 1+bytes.Count(data[:it.Node().Raw.Offset], []byte("\n"))
		}
		if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
			for it := node.Value().Children(); it.Next(); {
				visit(it.Node(), path)
			}
		}
		return path
	}
	var p unstable.Parser
	p.Reset(masked(data))
	for table := ""; p.NextExpression(); {
		if node := p.Expression(); node.Kind == unstable.KeyValue {
			visit(node, table)
		} else {
			table = visit(node, "")
		}
	}
	return lines, respelled
}
