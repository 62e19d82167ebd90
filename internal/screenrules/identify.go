package screenrules

import (
	"slices"
	"strings"

	"agentlight/internal/proc"
)

// identity is how a rule file names its agent and the agent's process.
type identity struct {
	DisplayName  string   `json:"displayName"`
	ProcessNames []string `json:"processNames"`
	// ScriptPaths are whole folder names in the path of a script whose own
	// name says nothing, such as @google/gemini-cli for its dist/index.js.
	ScriptPaths []string `json:"scriptPaths"`
}

// Identify returns the agent that a process runs, given its short name and
// its command line.
func (l *Library) Identify(name string, args []string) (*Agent, bool) {
	names, script := []string{programName(name)}, ""
	if len(args) > 0 {
		// A program that sets its title may put spaces in it.
		title, _, _ := strings.Cut(args[0], " ")
		names = append(names, programName(args[0]))
		if !strings.ContainsAny(title, `/\`) {
			names = append(names, programName(title))
		}
		if slices.ContainsFunc(names, isInterpreter) {
			script = scriptOf(args[1:])
			names = append(names, programName(script))
		}
	}
	script = "/" + strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(script, "npm:"), `\`, "/")) + "/"
	agents := l.Agents()
	// A name says more than a folder, whichever agent comes first.
	for _, agent := range agents {
		if slices.ContainsFunc(agent.ProcessNames, func(n string) bool { return slices.Contains(names, programName(n)) }) {
			return agent, true
		}
	}
	for _, agent := range agents {
		for _, folder := range agent.ScriptPaths {
			folder = "/" + strings.ToLower(strings.Trim(folder, "/"))
			if strings.Contains(script, folder+"/") || strings.Contains(script, folder+"@") {
				return agent, true
			}
		}
	}
	return nil, false
}

// programName drops the folders, a package's version and the usual extensions.
func programName(path string) string {
	name := strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:])
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "npm:"), "@")
	for _, extension := range []string{".exe", ".cmd", ".js", ".mjs", ".cjs", ".ts", ".py", ".sh", "-wrapped"} {
		name = strings.TrimSuffix(name, extension)
	}
	return strings.TrimPrefix(name, ".") // Nix starts NAME as .NAME-wrapped
}

func isInterpreter(name string) bool {
	switch strings.TrimRight(name, "0123456789.") {
	// From version 24, Node.js names its process after its main thread.
	case "node", "nodejs", "mainthread", "node-mainthread", "npx", "bun", "bunx", "deno", "python", "pythonw", "pypy", "py":
		return true
	}
	return proc.IsShell(name)
}

// scriptOf returns the script, module or package among an interpreter's arguments.
func scriptOf(args []string) string {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; arg {
		case "-c", "-e", "--eval", "-lc", "-ic", "/c":
			return "" // code, whose children are looked at by themselves
		case "-r", "--require", "--import", "--loader", "--preload", "--config", "--rcfile", "-W", "-X":
			i++
		case "run", "x":
		default:
			if !strings.HasPrefix(arg, "-") {
				return arg
			}
		}
	}
	return ""
}
