package hookconfig

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/subprocess"
)

// versionWait allows for a busy machine: Kimi Code needs 3 s of a core to answer.
const versionWait = 20 * time.Second

// Version asks the agent for its version. It is "" if there is no answer in time.
func (d Dialect) Version(ctx context.Context, e Env) string {
	path := e.program(d.Programs[0])
	if path == "" {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, versionWait)
	defer cancel()
	cmd := subprocess.Brief(ctx, path, "--version")
	out := subprocess.Tail{Limit: 64 << 10}
	cmd.Stdout = &out
	if cmd.Run() != nil {
		return ""
	}
	return regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(out.String())
}

// Known splits an agent's events into those that the version certainly has, and those that
// it may have. An unknown version is taken for the oldest.
func Known(agent hooks.Agent, version string) (certain, possible []hooks.Subscription) {
	assumed := cmp.Or(version, agent.Oldest)
	for _, event := range agent.Events {
		switch {
		case event.Until != "" && reached(assumed, event.Until):
		case event.Since == "", reached(assumed, event.Since):
			certain = append(certain, event)
		case version == "":
			possible = append(possible, event)
		}
	}
	return certain, possible
}

func reached(version, first string) bool {
	return slices.Compare(numbers(version), numbers(first)) >= 0
}

func numbers(version string) []int {
	var parts []int
	for part := range strings.SplitSeq(version, ".") {
		n, _ := strconv.Atoi(part)
		parts = append(parts, n)
	}
	return parts
}
