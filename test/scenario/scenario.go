// Package scenario is the table of what every agent is taken through. Package
// conversation plays it live, and the tests of package sessions replay it.
package scenario

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The scenarios, by the names of their recordings.
const (
	Conversation   = "conversation"
	TwoSubagents   = "two-subagents"
	Goal           = "goal"
	LimitRetries   = "limit-with-retries"
	Compaction     = "compaction"
	ClosedAtDialog = "closed-at-dialog"
	TwoTerminals   = "two-terminals"
	ACP            = "acp"
)

// All lists the scenarios.
var All = []string{Conversation, TwoSubagents, Goal, LimitRetries, Compaction, ClosedAtDialog, TwoTerminals, ACP}

// Gaps lists, as "AGENT/SCENARIO", what can happen but has no recording, because the light cannot be right there.
// docs/reference/agents.md tells users of each. A new agent adds none.
var Gaps = map[string]string{
	"omp/acp": "its request to the editor sends no event, so the row can only become unsure",
}

// Recording is the file of a scenario in an agent's folder.
func Recording(folder, name string) string {
	return filepath.Join(folder, "testdata", "recordings", name+".jsonl")
}

func reasonsFile(folder string) string { return filepath.Join(folder, "testdata", "cannot.json") }

// Reasons says, for each scenario that cannot be played with the agent in the folder, why not.
// In the file, the key "all" stands for every scenario.
func Reasons(folder string) (map[string]string, error) {
	path, reasons := reasonsFile(folder), map[string]string{}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return reasons, nil
	} else if err != nil {
		return nil, err
	}
	var given map[string]string
	if err := json.Unmarshal(data, &given); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for key, reason := range given {
		switch {
		case strings.TrimSpace(reason) == "":
			return nil, fmt.Errorf("%s: %q has no reason", path, key)
		case key == "all" && len(given) == 1:
			for _, name := range All {
				reasons[name] = reason
			}
		case slices.Contains(All, key):
			reasons[key] = reason
		default:
			return nil, fmt.Errorf(`%s: %q is no scenario; give "all" alone, or some of %s`, path, key, strings.Join(All, ", "))
		}
	}
	return reasons, nil
}

// Check reports each scenario for which the agent's folder has neither a recording nor a reason, or has both.
func Check(folder string) error {
	reasons, err := Reasons(folder)
	if err != nil {
		return err
	}
	var faults []error
	for _, name := range All {
		recording := Recording(folder, name)
		_, err := os.Stat(recording)
		switch recorded, excused := err == nil, reasons[name] != ""; {
		case Gaps[filepath.Base(folder)+"/"+name] != "":
			if recorded || excused {
				faults = append(faults, fmt.Errorf("%s has a recording or a reason for %s; take it out of Gaps", folder, name))
			}
		case !recorded && !excused:
			faults = append(faults, fmt.Errorf("%s is missing; record it, or say in %s why it cannot happen", recording, reasonsFile(folder)))
		case recorded && excused:
			faults = append(faults, fmt.Errorf("%s says that %s cannot happen, but it is recorded", reasonsFile(folder), name))
		}
	}
	return errors.Join(faults...)
}
